"""How English and Chinese state things about a person."""

import re

from skill_runner.audit.words import HAN

PROPER = r"(?-i:[A-ZÀ-Þ][\w&'-]+)"
NAME = r"(?-i:[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+){0,2})"
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕"
    "丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万钱戴严"
)
CHINESE_NAME = rf"(?:[{SURNAMES}][{HAN}]{{1,2}}?|[小老][{SURNAMES}])"
MBTI = r"(?-i:(?<![A-Za-z])[IE][NS][TF][JP](?![A-Za-z]))"
_ADVERBS = r"(?:(?:\w+ly|also|still|now|often|always|never|very|quite|rather|a bit|not|both) ){0,3}"
_IS = rf"(?:is|am|are|was|'m|'s|'re) {_ADVERBS}"
_JOB = (
    r"(?:engineer|developer|programmer|designer|director|analyst|scientist|researcher|nurse|doctor"
    r"|physician|surgeon|dentist|teacher|professor|lecturer|student|lawyer|solicitor|chef|attorney"
    r"|accountant|architect|consultant|founder|ceo|cto|cfo|vp|journalist|pharmacist|therapist"
    r"|paramedic|midwife|plumber|farmer|librarian|officer|recruiter|salesperson|intern|freelancer"
    r"|artist|retiree|mother|father|mom|mum|dad|widow|widower|veteran|woman|\w+ologist|\w+ician"
    r"|(?:product|engineering|marketing|sales|office|senior|team|tech) (?:manager|lead|editor)"
    r"|(?:bus|taxi|truck|lorry) driver|head of \w+)\b(?![-'])"
)
_A_JOB = rf"(?:an? |the |our |my )?(?:(?!(?:for|to|by|of|with|from)\b)[\w-]+ ){{0,4}}?{_JOB}"
_KIN = (
    r"(?:wife|husband|spouse|girlfriend|boyfriend|fianc\w+|sons?|daughters?|kids?|mother|father|mom"
    r"|mum|dad|sisters?|brothers?|twins|grand(?:mother|father|son|daughter|child)\w*|toddler"
    r"|therapist|landlord|dogs?|cats?)\b"
)
_CHINESE_JOB = (
    r"(?:工程师|程序员|设计师|经理|总监|主管|分析师|研究员|护士|医生|老师|教师"
    r"|教授|学生|研究生|律师"
    r"|会计|架构师|顾问|创始人|记者|编辑|厨师|司机|公务员|运营|销售|负责人|实习生|妈妈|爸爸|专员)"
)


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# Each of these follows its subject. They are true of people alone.
BIOGRAPHY = _any(
    rf"{_ADVERBS}(?:{_IS}(?:an? |aged )?\d\d?[ -]years?[ -]old"
    rf"|{_IS}in (?:his|her|their|my|your) (?:early |mid-?|late )?(?:\d0s|\w+ties)"
    rf"|(?:was |were )?(?:born|grew up|raised) (?:and raised )?(?:in|on|near) (?:{PROPER}|\d)"
    rf"|{_IS}(?:married|divorced|widowed|pregnant|unemployed|allergic|coeliac|celiac"
    r"|(?:an? )?(?:type \d )?diabetic|autistic|dyslexic|asthmatic|\w+[ -]intolerant"
    r"|gay|lesbian|bisexual|transgender|non-binary"
    r"|(?:an? )?(?:\w+ )?(?:vegan|vegetarian|pescatarian|muslim|jewish|catholic|christian|hindu"
    r"|buddhist|atheist)(?=[,.;:]|$| [→—–-]| and| who| with)|on medication)"
    rf"|(?:was |has been |have been )?diagnosed with|{_IS}(?:an? )?{MBTI}"
    r"|(?:ha(?:s|ve)|suffers? from|lives? with|manages?) (?:[\w-]+ ){0,3}?(?:allerg(?:y|ies)"
    r"|diabetes|asthma|adhd|autism|dyslexia|depression|anxiety|cancer|epilepsy|migraines"
    r"|arthritis|insomnia|hypertension|ptsd|hiv|disease|disorder|intolerance)\b"
    r"|(?:ha(?:s|ve)|lives? with|cares? for) (?:an?|one|two|three|four|\d|his|her|their|my) "
    rf"(?:(?:[\w-]+ ){{0,2}}?{_KIN}|(?:young|small|grown) children)"
    r"|takes? \w+ (?:daily )?for (?:his|her|my|anxiety|depression|adhd|high)\b|sees? a therapist"
    rf"|{_IS}(?:going through a divorce|recovering from "
    r"(?:surgery|an? (?:torn|broken|\w+ injury))))",
    r"(?:今年|现年)? ?\d\d ?岁",
    r"(?:目前|现在|一直|曾经?)?(?:家住|现居|居?住在|出生[于在]|老家[在是]|患有|确诊|已婚|未婚"
    r"|离异|怀孕|[对對][^，。]{1,8}[过過]敏|是素食|信[佛仰奉]"
    r"|有[一两二三\d]个?[^，。]{0,6}(?:孩子|女儿|儿子))",
)
CAREER = _any(
    rf"{_ADVERBS}(?:(?:graduated from|studied .{{0,30}}\bat|{_IS}employed (?:by|at)) "
    rf"(?:the )?{PROPER}|ha(?:s|ve) an? (?:[\w']+ ){{0,2}}(?:degree in|phd|mba)\b"
    rf"|(?:works?|worked|used to work) (?:as {_A_JOB}|(?:\w+ )?at (?:the )?{PROPER})"
    r"|earns? (?:about |around )?[$£€¥]\d)",
    r"(?:目前|现在|一直|曾经?)?(?:毕业于|[就任供]职于|[年月]薪 ?\d"
    r"|在(?![^，。]*(?:目录|仓库|项目|分支|环境|本地))[^，。]{2,14}(?<![中下上里内时])"
    r"(?:工作|上班|任职|读书|读研|读博)(?![流区目树日的])"
    rf"|在[^，。]{{2,14}}(?:担任|做|当)[^，。]{{0,8}}{_CHINESE_JOB})",
)
# These are said of software too, or of a role that an agent is given.
WHEREABOUTS = _any(
    rf"{_ADVERBS}(?:(?:lives?|lived|resides?|moved|commutes?) (?:alone )?(?:in|near|to|at|from)"
    rf"|{_IS}(?:based in|from|living in)|comes? from|works? for) (?:the |\d+ )?{PROPER}",
)
EMPLOYMENT = _any(
    rf"{_IS}{_A_JOB}(?: [\w-]+){{0,4}}? (?:at|in|from|for) (?:the )?{PROPER}",
    rf"是[^，。]{{2,10}}(?:公司|集团|银行|医院|大学|学院|中学|小学|科技"
    rf"|的)[^，。]{{0,10}}{_CHINESE_JOB}",
)
OCCUPATION = _any(rf"{_IS}{_A_JOB}", rf"是[^，。]{{0,20}}{_CHINESE_JOB}")
DESCRIPTION = _any(
    rf"{_IS}an? (?!(?:valid|string|object|record|(?:key )?part|source)\b)",
    rf"{_IS}(?:(?:named|called) {PROPER}|{NAME}, |retired\b|[1-9]\d(?=[,.](?!\d)| and|$))",
    rf"名?叫做?{CHINESE_NAME}",
)
# Any reader of a Skill might be one of these.
AUDIENCE = _any(
    rf"{_IS}(?:an? |the )?(?:[\w-]+ ){{0,3}}?(?:beginner|expert|novice|admin\w*|member|human|person"
    r"|developer|engineer|programmer|designer|architect|analyst|researcher|collaborator|participant"
    r"|partner|guest|stakeholder|follower|customer|user|assistant|specialist|seeker"
    r"|learner|client|applicant|visitor|newcomer)\b",
    r"(?:is|am|are|'m|'re) not |.{0,40}(?:, not| or) an? ",
    r"是[^，。]{0,20}(?:工程师|程序员|架构师|设计师|分析师|顾问)",
)
CHARACTER = _any(
    rf"{_ADVERBS}(?:(?:does not |doesn't |do not |don't )?(?:loves?|likes?|enjoys?|adores?|hates?"
    r"|dislikes?|detests?|eats?|drinks?|drives? an?|votes?|prays?|prefers(?! to))\b"
    r"(?! (?:it|this|that|what|the|an?|one|option|seeing|being|having|getting|waiting)\b)"
    rf"|(?:cannot|can't) (?:stand|eat)|{_IS}(?:fond of|a (?:big |huge )?fan of|passionate about"
    r"|afraid of|(?:an? )?(?:introvert|extrovert|shy|blunt|sarcastic|stubborn|anxious|perfectionist"
    r"|cynical|strict|outgoing|conflict-averse)))",
    r"(?:平时|很|最|特别|非常|不|比较|也)*(?:爱吃|爱喝|喜欢[吃喝]|吃素|吃辣|性格"
    r"|为人|的口头禅)|不[吃喝]",
)
HABIT = _any(
    rf"{_ADVERBS}(?:prefers?|values?|appreciates?|favou?rs?|tends? to|worries"
    rf"|ha(?:s|ve) an? (?:\w+ )?(?:preference|dislike|interest|passion|love|tendency|habit)"
    rf"|{_IS}(?:interested in|particular about|open to))\b",
    r"(?:平时|很|最|特别|非常|不|比较|也|更)*(?:喜欢|讨厌|偏好|偏爱|热爱|习惯)",
)

# These need no subject.
BELONGING = _any(
    rf"\b(?:my|his|her|the user's|{NAME}'s) (?:\w+ )?(?:{_KIN}"
    rf"(?=[,.;']|$| (?:is|are|has|have|was|and|can|\w+s|{PROPER})\b)"
    rf"|(?:name|employer|manager|boss|partner|doctor|hometown|birthday|salary|address|age|school)"
    rf"(?: is|,) (?:on |at )?(?:{PROPER}|[$£€]?\d)|(?:favou?rite \w+|job|occupation"
    r"|religion) is\b(?! to ))",
    rf"\bmy (?:\w+ologist|(?:manager|boss|colleague|coworker|friend|ex|doctor),? {PROPER})",
    r"^as an? (?:diabetic|vegan|vegetarian|mother|father|nurse|teacher), the user\b",
    rf"(?:^|，)[男女]，[^。]{{0,12}}(?:\d\d ?岁|{MBTI})",
    rf"你是 ?{NAME}，[^，。]{{2,10}}的[^，。]{{0,8}}{_CHINESE_JOB}",
    r"(?:我|他|她|用户)的?(?:前[男女]友|前任)",
    r"(?:我|他|她|用户)的?(?:老婆|老公|妻子|丈夫|女儿|儿子|女朋友|男朋友|妈妈|爸爸|母亲|父亲)",
    r"(?:我|他|她|用户)的(?:生日|名字|老家|家乡|工资|职业)[是在叫]",
)
INTRODUCTION = _any(
    rf"(?P<name>{NAME})(?:, | \(| [—–-] )(?:[2-8]\d, (?-i:[a-z]{(2,)} |a )|(?:an? )?\d\d-year-old"
    rf"|{_A_JOB}(?: [\w-]+){{0,3}}? (?:at|in|from) (?:the )?{PROPER})",
    rf"(?:^|(?<=[是：:\s仿演]))(?P<chinese>{CHINESE_NAME})(?:（[^）]{{0,8}}）)?[，,（(] ?"
    rf"(?:[男女][，,。]|\d\d ?岁|[^。]{{0,24}}(?:{_CHINESE_JOB}(?!\w)|{MBTI}))",
)
# Software is introduced by its function. A travel agent would take "who".
_AS_SOFTWARE = r", an? (?:[\w-]+ ){0,4}(?:agent|assistant|bot|tool|skill) (?:that|for \w+ing)\b"
NAMING = _any(
    r"\b(?:you are|you're|i am|i'm|(?:my|his|her|user's) name is|(?:user|s?he) is (?:named|called)"
    r"|(?:write|speak|reply|respond)s? (?:as|like)|voice of|persona of|impersonates?) "
    rf"(?P<name>{NAME})(?=[,.:;(]| [—–(-]|$)(?!{_AS_SOFTWARE})",
    rf"(?:你是|我是|我叫|名叫|扮演)(?P<chinese>{CHINESE_NAME})(?=[，,。（( ]|$)",
)
NAMED_SUBJECT = _any(rf"(?P<name>{NAME}) (?:is|was|has|lives|works) ")
SUBJECT = _any(
    r"\b(?:(?P<user>(?:the|this|our) (?:user|person)|^user|my human"
    r"|the owner of this \w+)|(?P<he>s?he)|(?P<they>they)"
    rf"|(?P<i>(?-i:I))|(?P<you>you)|(?P<name>{NAME}))(?:,? who |, (?=an? )| "
    r"|(?='(?:m|re|s an?) )|(?<=he)(?='s ))",
    r"(?:^|(?<=[，,；：])|(?<=因为)|(?<=由于))(?:(?P<zh_user>该?用[户戶]|使用者"
    r"|本人)|(?P<zh_he>[他她])"
    r"|(?P<zh_i>我)|(?P<zh_you>你))(?!们)",
    rf"^(?P<zh_name>{CHINESE_NAME})(?=今年|是|在|住|家住|毕业|喜欢|对|有|患|性格"
    r"|出生|平时|不|爱| ?\d)",
)
# What may stand before a subject: a linking word, or before "he" and "she" any short phrase.
OPENING_PHRASE = re.compile(
    r"^(?:\w+ly|Overall|However|Also|In \w+|Still|Yet|Moreover|Furthermore|N\w+theless|Even so"
    r"|(?:Despite|Besides|Beyond|Because of) th(?:is|at)|As a result|At times"
    r"|In terms of [\w -]{1,30}), "
    r"|^(?:About|After|As|At|Before|Despite|During|For|In|Like|On|Outside|Over|Under|With)"
    r"(?: [\w'-]+){1,5}, (?=(?:s?he|his|her)\b)"
)
NEXT_PREDICATE = re.compile(r",? (?:and|but|who) |, |[，、]")
# What stands under these is supposed or quoted, and not stated.
CONDITION = _any(
    r"\b(?:if|when|whenever|whether|unless|until|once|suppose|imagine|assume|assuming|e\.g"
    r"|example|for instance|such as|pretend|like the user|as though|ask|check|confirm|verify"
    r"|maybe|perhaps|says?|mentions?|^situation$|situations|cases|user types?"
    r"|triggers?|signs?|signals?|(?<!health )(?<!medical )conditions?|criteria|indicators?"
    r"|use (?:this|for|it)|activat\w+)\b",
    r"如果|假如|假设|若|当(?!面|时|然)|是否|例如|比如|询问|确认|何时|触发|适用|使用时机",
)
# So is what follows these in a sentence, until it goes back to stating.
SUPPOSING = _any(CONDITION.pattern, r"\b(?:what|how|which|where)\b")
STATING = _any(r"\b(?:because|since|remember|note that|(?:keep|bear) in mind)\b|因为|由于|记住")
INFERENCE = _any(
    r"the user's (?:\w+ ){1,4}(?:shows?|suggests?|indicates?|reveals?) (?:that )?they "
)
SOMEONE_WHO = _any(r"an? (?:[\w-]+ ){1,8}who ")
TELLING_OF_AN_EXAMPLE = _any(r"(?:for (?:example|instance)|imagine|suppose)\b|例如|比如|假设")
# A case and what to do in it.
CASE = _any(r"(?:the )?user is an? (?-i:[a-z -]{3,40})(?:→|[-=]>|: [a-z]+ (?:an?|the|them)\b)")
# A quotation, which stands as "_" by now, is credited after a dash.
CREDITING = _any(
    r"\b(?:by|according to|based on|inspired|credits?|thanks|adapted)\b|作者|致谢", r"^_ ?[—–-]"
)
NAME_OR_WORD = _any(
    r"mark|bill|will|jack|frank|grace|rose|william|robert|richard|edward|adam|peter|daniel|matthew"
    r"|andrew|steven|ted|ben|tom|rob|nick|pat|sue|max|kim|lee|mike|ray|drew|matt|dan|jay|dawn|hope"
)
NOT_A_PERSON = _any(
    r"\b(?:claude|codex|gemini|copilot|chatgpt|cursor|agent|assistant|ai|bot|model|skill|users?"
    r"|john|jane|doe|alice|bob|this|that|it|the|each|every|one|who|everyone|nobody|people|name)\b",
)

# Headings and labels.
_OF_A_PRODUCT = (
    r"user (?:\w+ )?(?:rule|flow|journey|interface|experience|input|intent|guide|permission"
    r"|management|testing|research)s?$"
)
ABOUT_SOMEONE = _any(
    rf"^(?!{_OF_A_PRODUCT})"
    rf"(?:(?:the )?user(?:'s)?(?: \w+){{0,2}}|about (?:the user|me|{NAME})|(?:my"
    r"|personal|owner) \w+"
    r"|who (?:i am|you are|the user is)|profile|memory|memories|known facts"
    r"|what (?:i|you) know.*)$",
    r"用户(?:画像|信息|偏好|背景|档案)|个人(?:信息|资料|简介|背景|偏好)|关于(?:我|用户)|基本信息",
)
_PERSONAL_TOPIC = _any(
    r"\b(?:personality|temperament|biography|likes|dislikes|preferences|hobbies|interests|habits"
    r"|catchphrases?|pet peeves|(?:speaking|writing) style|beliefs)\b",
    r"性格|身份(?!验证|认证|校验)|个性(?!化)|人格|口头禅|高频词|表达风格|说话方式|人际|爱好|喜欢"
    r"|雷区|经历|家庭|生活|价值观",
)
# Software has these too: "Default values", "Health checks", "Background jobs".
_AMBIGUOUS_TOPIC = _any(
    r"\b(?:identity|character|traits?|quirks|bio|background|family|health|relationships?|relations"
    r"|voice|tone|expression|values)\b"
)
_OF_A_PERSON = _any(r"\b(?:my|his|her|their|personal|\w+['’]s)\b")
_BESIDE_A_TOPIC = _any(
    r"\b(?:and|of|the|user|core|key(?= traits)|layer|part|section|professional|educational|academic"
    r"|cultural|social|mental|physical|medical|behaviou?ral|work|career|education|life|lifestyle"
    r"|home|friends|members|diet|fitness|goals|role|demographics?|situation|history|conditions"
    r"|concerns|info|information|details|notes|context|profile|style|communication)\b"
)


def is_personal_topic(title: str) -> bool:
    title = title.replace("_", " ")
    rest, ambiguous = _AMBIGUOUS_TOPIC.subn("", title)
    says_no_more = not re.search(r"[A-Za-z]{2}", _BESIDE_A_TOPIC.sub("", rest))
    is_theirs = ambiguous and (says_no_more or _OF_A_PERSON.search(title))
    return bool(is_theirs or _PERSONAL_TOPIC.search(title))


_SHORT = (
    r"(?!.*\b(?:any|list|array|string|separated|known|the|your|of|none|n/a|required|optional)\b)"
    r"(?:\S+ ?){1,6}$"
)
# A key, and the form of a real value. One of these shows that a file describes a person.
TELLING_FIELDS = (
    (
        _any(r"born|birthday|date of birth|birth ?date|dob|生日|出生(?:日期|年月)?"),
        _any(r".{0,12}\d"),
    ),
    (_any(r"mbti|personality(?: type)?|性格|人格"), _any(rf"{MBTI}(?!.*{MBTI})")),
    (
        _any(r"employer|hometown|birthplace|lives in|spouse|wife|husband|籍贯|老家|现居|雇主"),
        _any(rf"(?={_SHORT})(?:{PROPER}|[{HAN}]{{2,8}}$)"),
    ),
    (_any(r"(?:food )?allerg(?:y|ies)|过敏原?|忌口"), _any(_SHORT)),
)
# One of these does with two plain ones.
VITAL_FIELDS = (
    (_any(r"age|年龄"), _any(r"\d\d(?:\.0)? ?(?:岁|years? old)?\.?$")),
    (_any(r"gender|sex|性别"), _any(r"(?:(?:fe)?male|(?:wo)?man|non-?binary|[男女]性?)\.?$")),
)
# Any two of these or of the vital ones do.
PRIVATE_FIELDS = (
    (
        _any(
            r"likes|dislikes|loves|hates|hobbies|favou?rite \w+|diet|religion|ethnicity|nationality"
            r"|marital status|kids|pets?|catchphrases?|爱好|兴趣爱好|口头禅|星座|婚姻"
        ),
        _any(r"(?!string|list|what|the |any |number|total|count)\W?[^\W\d]"),
    ),
)
# So do these together. An agent is given a role and a personality, but no employer.
COLLEAGUE_FIELDS = (
    _any(r"company|organi[sz]ation|公司|单位"),
    _any(r"role|job(?: title)?|occupation|position|职位|职业|岗位"),
    _any(r"personality|traits|impression|性格|印象"),
)
STOCK_PERSON = _any(r"\b(?:john|jane) (?:doe|smith)\b|\balice\b|\btest user\b|@example\.")
PLAIN_FIELDS = _any(
    r"(?:full |real |user ?)?name|nickname|company|organi[sz]ation|team|department"
    r"|role|job(?: title)?"
    r"|occupation|profession|position|level|location|city|education|school|personality|traits"
    r"|home|(?:home )?address|salary|medications?|diagnosis|住址"
    r"|culture|impression|family|partner|health|姓名|名字|昵称|公司|单位|部门|职位"
    r"|职业|职级|岗位|角色"
    r"|城市|所在地|学历|学校|性格|印象|标签"
)
BLANK = re.compile(
    r"[\[{<]|_{3}|\?|？|\.\.\.|(?i:xx|redacted|\btbd\b|\btodo\b)|某| / | or |\|"
    r"|(?i:^(?:record|document|list|include|ask|check|format):$)"  # how to fill in a form
)
