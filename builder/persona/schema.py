"""What is scored about every person, and the shape of their dialogues."""

# Dimension -> property -> how its value is made from the person's answers.
PROPERTIES = {
    "demographics": {
        "name": "{name}",
        "age": "{age}",
        "gender": "{gender}",
        "race": "{ethnicity}",
        "birthplace": "{birth_region}, {birth_country}",
    },
    "background": {
        "summary": "{summary}",
        "experience": "{career}",
        "education": "{degree}, {subject}, {institution}",
        "occupation": "{role}",
    },
    "personality": {
        "description": "{main_traits}",
        "openness": "{openness}",
        "conscientiousness": "{conscientiousness}",
        "extraversion": "{extraversion}",
        "agreeableness": "{agreeableness}",
        "neuroticism": "{neuroticism}",
    },
    "communication": {
        "sentence_style": "{sentence_style}",
        "vocabulary": "{vocabulary}",
        "rhythm": "{rhythm}",
        "tone": "{tone}",
        "interaction_style": "{interaction_style}",
        "rhetoric": "{rhetoric}",
        "certainty": "{certainty}",
        "reference_style": "{reference_style}",
        "argument_strategy": "{argument_strategy}",
    },
}

QUESTIONS = {
    "demographics": {
        "name": "What is your name?",
        "age": "How old are you?",
        "life_stage": "What stage of life are you at?",
        "gender": "What is your gender?",
        "ethnicity": "What is your ethnicity?",
        "birth_region": "Which city or region were you born in?",
        "birth_country": "Which country were you born in?",
    },
    "background": {
        "role": "What is your job?",
        "field": "Which field do you work in?",
        "summary": "How would you sum up what you do these days?",
        "suited_tasks": "Which tasks are you best suited to?",
        "degree": "What is your highest qualification?",
        "subject": "Which subject did you study?",
        "institution": "Where did you study or train?",
        "career": "How has your career gone so far?",
        "expertise": "What are you an expert in?",
        "achievements": "Which achievement are you proudest of?",
        "employers": "What kinds of employer have you worked for?",
    },
    "personality": {
        "main_traits": "What are your main personality traits?",
        "problem_solving": "How do you go about solving a problem?",
        "under_pressure": "How do you behave under pressure?",
        "relating": "How do you relate to other people?",
        "leading": "How do you lead others?",
        "openness": "How high is your openness to new ideas?",
        "conscientiousness": "How high is your conscientiousness?",
        "extraversion": "How high is your extraversion?",
        "agreeableness": "How high is your agreeableness?",
        "neuroticism": "How high is your tendency to worry?",
    },
    "communication": {
        "formality": "How formal is your writing?",
        "technical_mix": "How much technical language do you use?",
        "slang": "What slang do you use?",
        "openers": "How do you usually open a message?",
        "cultural_references": "Which cultural references do you make?",
        "avoided_wording": "What wording do you avoid?",
        "hedges": "How do you hedge what you say?",
        "sentence_style": "What are your sentences like?",
        "vocabulary": "What is your vocabulary like?",
        "rhythm": "What is the rhythm of your writing?",
        "tone": "What is your usual tone?",
        "interaction_style": "How do you behave in a conversation?",
        "rhetoric": "What kind of humor or rhetoric do you use?",
        "certainty": "How certain do you sound?",
        "reference_style": "What do you cite to back up a point?",
        "argument_strategy": "How do you argue a case?",
    },
}

PROPERTY_NAMES = [name for names in PROPERTIES.values() for name in names]
QUESTION_NAMES = [name for names in QUESTIONS.values() for name in names]
MARKER_CATEGORIES = ["identity", "work_education", "personality", "register", "language_style"]

# Everyone has the same mix of requests, so the mix itself names nobody.
DIALOGUES_OF_KIND = {
    "advice": 5,
    "explain": 5,
    "draft": 5,
    "plan": 5,
    "compare": 5,
    "fix": 5,
    "tool_design": 10,
    "calculation": 10,
}
ROUNDS = 3
MIN_CUED_DIALOGUES = 5
VOICINGS = 4
