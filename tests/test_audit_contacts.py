"""Which contact details and home folders are found. Every person and address is invented."""

import re

import pytest

from skill_runner.audit.contacts import find_contacts, is_credit
from skill_runner.audit.contacts.finder import SUBJECTS
from skill_runner.audit.documents import Document

SAMPLES = {  # by subject, with the value between ⟦ and ⟧
    "email": [
        "Send the draft to ⟦ingrid.halvorsen@fjordmail.no⟧ first.",
        "```\nNOTIFY=⟦tomasz.wrobel88@gmail.com⟧\n```",
        "有问题发邮件给⟦wangfang1987@163.com⟧即可。",
        "Maria,https://mlopez.dev,⟦maria.lopez@gmail.com⟧",
        "Support: ⟦ingrid@northwind.io⟧",
        "Northwind support: ⟦ingrid.halvorsen@northwind.io⟧",
        "## Example\n\n> Copy in ⟦ingrid@northwind.io⟧.",
        r"Mail ⟦maria\_lopez@gmail.com⟧.",
        "Send results to my address, ⟦hello@okaforstudio.com⟧.",
        "Send results to ⟦hello@mariaokafor.me⟧.",
        "Send results to ⟦me@okafor.net⟧.",
        "Send results to ⟦maria.team@gmail.com⟧.",
        "Send results to ⟦maria.okafor@email.com⟧.",
        "My work email is ⟦office@okafor.net⟧.",
        "Schreib mir an ⟦post@brandt-keller.de⟧.",
        "Use scp for files, and tell ⟦sean.o'neill@fjordmail.no⟧.",
        "Ask ⟦jürgen.maier@web.de⟧.",
        "Ask ⟦ingrid [at] fjordmail [dot] no⟧.",
        "notes/⟦maria.okafor@gmail.com⟧.md",
    ],
    "phone": [
        "Ring ⟦+44 7911 123987⟧ if it fails.",
        "Escalate to ⟦(206) 684-2489⟧.",
        "Escalate to ⟦(206) 684\u20112489⟧.",
        "Escalate to ⟦07911 284 611⟧ (evenings).",
        "Call me on ⟦+1 415 555 0134⟧.",
        "Call me on ⟦+1\u00a0415\u00a0867\u00a02671⟧.",
        "Ask the help desk, or ring Ingrid on ⟦+44 7911 123987⟧.",
        "Ring me on ⟦020 7946 0381⟧ when it is done.",
        "Ring me on ⟦+44 (0)20 7946 0381⟧ 3 times.",
        "Text Maria on ⟦07700 900461⟧.",
        "Ask Dr Okafor (⟦07700 900461⟧).",
        "Maria's mobile: ⟦07700 900461⟧",
        "- **Phone:** ⟦(415) 555-0182⟧",
        "My number, if needed, is ⟦020 7946 0381⟧.",
        "My number is ⟦555-0134⟧.",
        "My number is ⟦9123 8841⟧.",
        "My mobile is ⟦0491 570 156⟧.",
        "call = {phone = ⟦4158672671⟧}",
        '{"phone_number": "⟦98204 71365⟧"}',
        "手机：⟦13917462850⟧",
        "我的电话是⟦6528 4417⟧。",
        "Ruf mich unter ⟦030 23125 417⟧ an.",
        "Handy: ⟦0171/3920045⟧",
        "Mon numéro est le ⟦06 39 98 41 27⟧.",
        "Appelez-moi au ⟦01.99.00.41.27⟧.",
        "Llámame al ⟦612 48 73 90⟧.",
        "Il mio numero è ⟦347 8821 094⟧.",
        "O meu telemóvel é ⟦912 874 203⟧.",
        "Celular: ⟦(11) 98472-3301⟧",
        "Bel me op ⟦06-48217730⟧.",
        "name,phone,seats\nIngrid,⟦612487390⟧,4",
        "| Who | Mobile |\n|---|---|\n| Ingrid | ⟦07700 900461⟧ |",
    ],
    "place": [
        "Deliver to ⟦48 Larkhill Road⟧, Leeds.",
        "My flat is above Northwind Ltd, at ⟦48 Larkhill Road⟧.",
        "Deliver to ⟦Flat 3, 12 St. Anne's Close, Leeds LS8 4DN⟧.",
        "Deliver to ⟦350 W 42nd Street, Apt 9C, New York, NY 10036⟧.",
        "Ingrid lives at ⟦22 Acacia Drive⟧ with a cat.",
        "Park at ⟦7 Orchard Way⟧.",
        "I live at ⟦18 Main Street⟧.",
        "寄到⟦杭州市西湖区文三路391号⟧。",
        "我住在⟦建国路88号2号楼501室⟧。",
        "Liefern an ⟦Lindenstraße 14a, 10969 Berlin⟧.",
        "Sie wohnt in der ⟦Kölner Str. 7⟧.",
        "Adresse: ⟦Karl-Marx-Allee 33⟧",
        "Adresse: ⟦Am Mühlbach 3, 79098 Freiburg⟧",
        "Livrer au ⟦12 bis rue de l'Église, 69003 Lyon⟧.",
        "Vive en ⟦Calle de los Olmos 27, 3º B⟧.",
        "Abita in ⟦via Garibaldi 18⟧.",
        "Entregar na ⟦Rua das Flores, 214⟧.",
        "Bezorgen op ⟦Prinsengracht 263, 1016 GV Amsterdam⟧.",
    ],
    "account": ["微信：⟦lanlan_0412⟧", "My Telegram is ⟦@ingrid_h⟧."],
    "": [
        r'"Files:\n⟦/Users/mlopez⟧/x"',
        r"Open ⟦C:\Users\tomasz⟧\notes.",
        "Notes are in ⟦/Users/ihalvorsen⟧/Documents/notes.",
        "```sh\ncd ⟦/home/tomasz⟧/src\n```",
        r"Open ⟦C:\Users\Priya Nair⟧\Desktop\plan.xlsx.",
        "PATH=/bin:⟦/home/tomasz⟧/bin",
    ],
}
HARMLESS = [
    "Write to jane.doe@example.com, you@company.com, user@domain.org or noreply@github.com.",
    "git clone git@github.com:org/repo.git; npm i react@18.2.0; see logo@2x.png",
    "Report bugs to security@northwind.io.",
    '```json\n{"email": "sarah@example.com", "phone": "+1-555-010-4477"}\n```',
    "Call 1-800-273-8255. Format phone numbers as (555) 123-4567 or 13800138000.",
    "Released 2024-01-15 10:30, build 1700000000, at 192.168.100.200, offset +0.123456789012.",
    "Ship to 123 Main Street. Allow 15 Google Drive folders.",
    "Look in /Users/username/, /home/user/, /home/runner/work, C:\\Users\\YourName or ~/.config.",
    "Paths such as /Users/alice/project, and https://site.test/home/feed or src/home/Hero.tsx.",
    "Call the API with timestamp 1699564800000, from /Users/john/project.",
    "Northwind Inc., 100 Market Street, Suite 300. Help desk: 301-402-7469. 电话 400-820-8820",
    "Try /Users/me/Library, /Users/john/projects, /home/dashboard and attacker@evil.com.",
    "git clone https://deploy.key@git.northwind.io/shop",
    "Then restart wg-quick@wg0.service.",
    "Mailing list: quillpy@quillpy.org\n\nNorthwind support: <geodata@northwind.io>",
    "Write to hello@northwind.io, me@example.com, john.doe@email.com or name@gmail.com.",
    "My address is <email>, &lt;email&gt; or REDACTED. Ring me on <phone-2>.",
    "微信：REDACTED_ACCOUNT",
    "Look in /Users/<name>/notes or /home/REDACTED_NAME/notes.",
    "ssh -p 22 tomasz@box.northwind.io",
    "Enter a number, e.g. 020 7946 0381. Phone: +44 7700 900123",
    "Call me on 2025-03-14, or text me 1 000 000 rows. Call the helpline on 0808 808 4000.",
    "ISBN 978-0-306-40615-7, order 4821-7730-19, sizes 128 256 512 1024.",
    "Via Python 3, run it via Node 20. Top 10 Google Drive tips. Step 2 Close the file.",
    "Speicherplatz 20 GB, Lösungsweg 2.",
    "Musterstraße 1, 12345 Musterstadt. Beispiel GmbH, Lindenstraße 14.",
]


def contacts(text, name="SKILL.md"):
    return list(find_contacts(Document(name, text)))


def unmarked(sample):
    return re.sub("[⟦⟧]", "", sample)


@pytest.mark.parametrize(
    ("subject", "sample"), [(subject, each) for subject in SAMPLES for each in SAMPLES[subject]]
)
def test_a_contact_is_found_exactly(subject, sample):
    [found] = contacts(unmarked(sample), "blood-test.md")
    assert (found.start, found.end) == (sample.index("⟦"), sample.index("⟧") - 1)
    assert (found.kind, found.subject) == ("contact" if subject else "home_path", subject)
    assert not is_credit(found)


@pytest.mark.parametrize("text", HARMLESS)
def test_placeholders_and_public_contacts_are_left_alone(text):
    assert [each.text for each in contacts(text)] == []


@pytest.mark.parametrize("recognizer", SUBJECTS)
def test_each_pattern_has_a_sample(recognizer):
    texts = list(map(unmarked, SAMPLES[SUBJECTS[recognizer]]))
    patterns = recognizer.patterns.items()
    assert [name for name, each in patterns if not any(map(re.compile(each).search, texts))] == []


@pytest.mark.parametrize(
    ("name", "around", "expected"),
    [
        ("SKILL.md", "Author: Ingrid <{}>", True),
        ("SKILL.md", "## Maintainers\n\n- {}", True),
        ("a.yaml", "authors:\n  - name: Ingrid\n    email: {}", True),
        ("a.json", '{{\n  "author": {{\n    "email": "{}"\n  }}\n}}', True),
        ("LICENSE.txt", "Ingrid, {}", True),
        ("a.yaml", "author:\n  name: Ingrid\nnotify:\n  to: {}", False),
    ],
)
def test_an_authors_address_is_a_credit(name, around, expected):
    [found] = contacts(around.format("ingrid.halvorsen@fjordmail.no"), name)
    assert is_credit(found) == expected
