"""The recognizer of a street address, with its flat, and its town where it has a postcode."""

import re

from skill_runner.audit.contacts import cues
from skill_runner.audit.recognizer import Candidate, Recognizer
from skill_runner.audit.words import HAN

_WORD = r"[A-ZÀ-Þ][a-zß-ÿ'’]{1,24}(?:-?[A-ZÀ-Þ][a-zß-ÿ]{1,24}){0,3}"
_PARTICLE = (
    r"(?:(?:de|du|des|la|le|las|los|del|dell[aeo]|dei|degli|di|d[ao]s?|y|e) |[dl]['’]|dell')"
)
_NAME = rf"(?:{_PARTICLE}{{0,2}}{_WORD} ){{0,3}}{_PARTICLE}{{0,2}}{_WORD}"
_HOUSE = r"\d{1,4}(?:[A-Za-z]|[-/]\d{1,3})?(?![\w%]|[.:]\d)"
_POSTCODE_TOWN = rf",? (?:\d{{4}} ?[A-Z]{{2}}|\d{{4,5}}(?:-\d{{3}})?) {_WORD}"
_TOWN = rf"(?:{_POSTCODE_TOWN})?"
_FLAT = r"(?:Flat|Apt\.?|Apartment|Unit) #?\d{1,4}[A-Za-z]?"
_ENGLISH = (
    rf"(?=[\dFAU])(?<![\w.-])(?:{_FLAT},? )?\d{{1,5}}(?:[A-Za-z]|[-/]\d{{1,4}})?,? "
    rf"(?:[NSEW]{{1,2}}\.? )?(?:(?:St\.|{_WORD}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,3}}"
)
_ENGLISH_TOWN = (
    rf"(?: [NS][EW]\b)?(?:,? {_FLAT})?(?:(?:,? {_WORD}){{0,3}},? "
    r"(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]{2,3} \d{4,5}(?:-\d{4})?)\b)?"
)
_ALSO_OTHER_THINGS = (  # "15 Google Drive folders"
    r"(?:Drive|Dr|Court|Ct|Close|Place|Pl|Way|Square|Grove|Row|Hill|Walk|Mews|Park|Green|Rise|View"
    r"|Circle|Trail|Loop|Parade|Quay)"
)
_HAN = rf"(?:(?![到在是住于至往址为寄送家的我他她给和去从])[{HAN}])"
_STOCK_STREET = re.compile(
    r"^(?:123|456|789|1234|221B|742|1600) |\b(?:Main|Example|Sample|Test|Any\w*|Fake|Downing)\b"
    r"|Muster|Beispiel|Voorbeeld|[Ee](?:xemple|jemplo|sempio|xemplo)|Falsa|某|123 ?号"
)
_BUSINESS = re.compile(
    r"\b(?:Inc|Ltd|LLC|GmbH|Corp|Suite|HQ|[Hh]eadquarters|SARL|S\.[AL]|B\.V|S\.r\.l|Lda)\b|有限公司"
)
_DOUBTFUL = re.compile(rf"{_ALSO_OTHER_THINGS}$|(?:^[Vv]ia|^Plaza|platz|weg) \D*[\d/]+[a-z]?$")
_HOME_BEFORE = re.compile(r"(?i)\b(?:liv(?:es?|ing)|wohn\w+|abit\w+|woon\w*|viv\w)(?: \w+){1,2} $")
_PLACE_BEFORE = re.compile(
    r"(?i)(?:\b(?:at|to|in|on|a[nm]|im|en|op|aan de)"
    r"|(?:ad+res+e?|home|indirizzo)(?: is| è)?)[\s:*\"']*$"
)


def _is_a_home(candidate: Candidate) -> bool:
    before, after = candidate.before(), candidate.after()
    if _DOUBTFUL.search(candidate.value):
        ends_there = re.match(r"[.,;)\"']| in [A-Z]| a [A-Z]|\s*$", after)
        is_placed = _HOME_BEFORE.search(before) or (_PLACE_BEFORE.search(before) and ends_there)
        if not (is_placed or re.match(r", [A-Z]", after)):
            return False
    if cues.is_personal(candidate):
        return not re.match(r"123 Main", candidate.value)
    is_public = _BUSINESS.search(before + after[:8]) and not cues.is_owned(candidate)
    return not (is_public or _STOCK_STREET.search(candidate.value) or cues.is_example(candidate))


STREET = Recognizer(
    "a street address",
    {
        "English": rf"{_ENGLISH}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Boulevard|Blvd|Terrace"
        rf"|Crescent|Gardens|Parkway|Highway|{_ALSO_OTHER_THINGS})\b{_ENGLISH_TOWN}",
        "German, Dutch and Nordic": rf"(?=[A-ZÀ-Þ])\b(?:(?:Van|De|Sint|Oude|Nieuwe|Alte) )?{_WORD}"
        r"(?:(?<=stra[ßs]e)|(?<=strasse)|(?<=gasse)|(?<=weg)|(?<=allee)|(?<=platz)|(?<=damm)"
        r"|(?<=ufer)|(?<=straat)|(?<=laan)|(?<=gracht)|(?<=kade)|(?<=plein)|(?<=singel)|(?<=dijk)"
        r"|(?<=dreef)|(?<=gatan)|(?<=vägen)|(?<=veien)|(?<=vej)|(?<=katu)|(?<=[a-z]{3}str)\."
        r"|(?<=-Straße)|(?<=-Allee)|(?<=-Platz)|(?<=-Weg)|(?<=-Str)\."
        rf"|(?<=er) (?:Stra(?:ß|ss)e|Str\.|Allee|Weg|Platz|Ring)) {_HOUSE}{_TOWN}",
        "German, by its postcode": rf"(?:Am|An der|Im|Auf de[mr]|Zum|Unter den) {_WORD} {_HOUSE}"
        rf"{_POSTCODE_TOWN}",
        "French": r"(?=\d)(?<![\w.-])\d{1,4}(?: ?(?:bis|ter))?,? (?:(?i:rue|avenue|boulevard"
        rf"|impasse|allée|chemin|quai|av\.|bd)|(?:place|route|cours)(?= d[eu])) {_NAME}{_TOWN}",
        "Spanish and Portuguese": r"(?=[CcAaPpRrT])\b(?:[Cc]alle|C/|[Aa]venida|Avda\.|Av\.|[Pp]aseo"
        r"|[Pp]laza|Carrer|Camino|[Rr]ua|Travessa|Praça|Alameda) ?"
        rf"{_NAME},? (?:n\.?[º°o]\.? ?)?{_HOUSE}(?:, \d{{1,2}}\.?[ºª°] ?(?:[A-Z]\b|Esq|Dto)?)?"
        rf"{_TOWN}",
        "Italian": r"(?=[VvPpCcL])\b(?:[Vv]ia(?:le)?|[Vv]icolo|[Pp]iazza(?:le)?|[Cc]orso|Largo) "
        rf"{_NAME},? (?:n\. ?)?{_HOUSE}{_TOWN}",
        "Chinese": rf"(?=[{HAN}])(?:{_HAN}{{2,4}}[省市区县镇]){{0,4}}"
        rf"(?:(?<=[市区县镇])[{HAN}]{{1,12}}|{_HAN}{{2,6}})"
        r"(?:[路街道巷弄]|胡同) ?\d{1,5} ?[号號弄]"
        r"院?(?: ?\d+ ?[号號楼栋幢室层单元]+)*",
    },
    _is_a_home,
)
