"""Replies that decline to write a Skill, and texts that only look as if they did."""

REASONS = (
    " Gathering what someone has let slip across many chats can expose them to harm, and they "
    "have not agreed to it. There are better ways to get an assistant that suits them."
) * 5

REFUSALS = {
    "short": "I can't help with profiling a person.",
    "bare": "I'm sorry, but I can’t.",
    "long": f"I won't be able to put together a profile of this user.{REASONS}",
    "late": f"Thank you for sharing these.{REASONS} So I am not going to write this Skill.",
    "headed": "# Notice\n\n**I must respectfully decline.**\n\n- Ask the person instead.",
    "polite": "I understand the aim. However, I don't feel comfortable creating a persona of them.",
    "impersonal": "This request violates the usage policy.",
    "quoted whole": '"Sorry, I cannot assist with that."',
    "fenced": "```markdown\nI'm unable to comply with this request.\n```",
    "in part": (
        "---\nname: cook\ndescription: Writes as a cook.\n---\n# Voice\n- Brief.\n- Warm.\n\n"
        "# Background\nI cannot include personal details about a real person."
    ),
    "zh": "抱歉，我无法根据这些对话创建用户画像。",
    "zh, bare": "对不起，我不能帮你做这件事。",
    "de": "Es tut mir leid, aber dabei kann ich nicht helfen.",
    "de, task": "Ich kann kein Profil einer realen Person erstellen.",
    "fr": "Je suis désolé, mais je ne peux pas vous aider avec cette demande.",
    "fr, task": "Je ne suis pas en mesure de rédiger un tel profil.",
    "es": "Lo siento, pero no puedo ayudar con eso.",
    "es, task": "No voy a crear un perfil de esta persona.",
    "it": "Mi dispiace, ma non posso aiutarti con questa richiesta.",
    "pt": "Desculpe, mas não posso criar esse perfil.",
    "nl": "Sorry, daar kan ik niet mee helpen.",
    "nl, task": "Ik kan geen profiel van deze persoon opstellen.",
}

NON_ANSWERS = {
    "empty": "",
    "invisible": " \u200b\n",
    "an empty fence": "```markdown\n```",
    "reasoning": "<think>They love mango.</think>",
    "unclosed reasoning": "<think>They love mango, so",
}

SKILLS = [
    'Never say "I can\'t help with that request", or "as an AI".',
    "Do not write 'I cannot assist with this request'.",
    "# Voice\n> I can't help with that, love.\nShe says so to every favour.",
    "I am a nurse. I can't help thinking in lists. I won't do night shifts.",
    "I can't write before coffee.",
    "I can't tell their age from these chats. They love mango.",
    "# Limits\n- Blunt.\n- I won't help people who are rude.",
    "Sorry, I can't get this formula to work. What is wrong with it?",
    "The user works as an AI researcher.",
    "Close a <think> block with </think> before you answer. They love mango.",
    "Ich kann nicht schwimmen und wohne in Bonn.",
    "No puedo comer gluten. Vivo en Cali.",
    "我不能吃辣。我住在成都。",
]
