"""Which credentials and identity numbers are found, and starred. Every one is invented."""

import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import luhn

from skill_runner.audit.secrets import KnownSecrets, Mask, find_secrets, identifiers, logins, tokens
from tests.invented_tokens import token

KEY = token("ghp_", 36)
HEX = "0123456789abcdef"
ALPHANUMERIC = string.ascii_letters + string.digits
ALPHABETS = {
    "letters and digits": ALPHANUMERIC,
    "common symbols": ALPHANUMERIC + "!@#$%^&*",
    "all symbols": ALPHANUMERIC + string.punctuation,
    "URL-safe": ALPHANUMERIC + "-_",
    "base64": ALPHANUMERIC + "+/",
    "letters": string.ascii_letters,
    "lower case and digits": string.ascii_lowercase + string.digits,
    "lower case": string.ascii_lowercase,
    "hexadecimal": HEX,
    "digits": string.digits,
}
SECRETS = [
    ("Use {} to push.", KEY),
    ("export AWS_ACCESS_KEY_ID={}", token("AKIA", 16, string.ascii_uppercase + "234567")),
    ("aws_secret_access_key = {}", token("", 40)),
    ('```python\nclient = Anthropic(api_key="{}")\n```', token("sk-ant-api03-", 90)),
    ("密钥是{}，不要外传。", token("sk-proj-", 48)),
    ("HF_TOKEN={}", token("hf_", 34)),
    ("Post with {}.", token("xoxb-2718281828-31415926535-", 24)),
    ("Charge with `{}`.", token("sk_live_", 32)),
    ("curl 'https://maps.test/geo?key={}&q=1'", token("AIza", 35)),
    ("curl -H 'Authorization: Bearer {}'", token("t", 39)),
    ('{{"amap_key": "{}"}}', token("", 32, "0123456789abcdef")),
    ("DATABASE_URL=postgres://deploy:{}@db.northwind.io/main", "Tr0ub4dor9x"),
    ("The password for the staging box is {}.", "Marmot-7-Quill"),
    ("**Password:** `{}`", "hunter2"),
    ("数据库密码：{}", "Zq8!vW2kLp"),
    ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", token("MIIE", 60)),
    ("Pay with {}.", "4539 1488 0343 6467"),
    ("Send it to {}.", "NL39 RABO 0300 0652 64"),
    ("SSN: {}", "536-90-4399"),
    ("DB password: {}", "Passat1987!"),
    ("password: {}", "#q7(Zk2&xW9m"),
    ("aws_secret_access_key = {}", token("/", 39)),
    ("mysql -u root -p{} shop", "K9x2mQ7vLw"),
    ("curl -u ingrid:{} https://api.test", "K8x2mQ7vLz"),
    ("profile_key = {}", token("", 30)),
    ("OPENAI={}", token("sk-proj-4my7", 48)),
    *(
        (around, "Xk29fj!qLm7")
        for around in (
            'password   = "{}"',
            "The wifi password is “{}”.",
            "密码：“{}”",
            "密码是：「{}」。",
            "DB_PASS={}",
            "CLIENT_SECRET={}",
            "| Password | {} |",
            "|Password|{}|",
            "| Wifi | Password | {} |",
            'password: str = "{}"',
            "password:\u00a0{}",
            "Password:\n  {}\nGo.",
            "**Password:**\n\n```\n{}\n```",
            '{{"note":"password: {}","next":1}}',
            r'{{"body": "{{\"password\": \"{}\"}}"}}',
            "<td>password: {}</td>",
        )
    ),
    ('API_KEY    = "{}"', token("", 24)),
    ('password: "{}"', "Tr0ub4dor horse staple9"),
    ('password: "{}"', "Xk29fj'qLm7Zp"),
    ('password: "{}"', r"Xk29fj\"qLm7Zp"),
    ("password: {}", "Xk29fj'!qLm7Zp"),
    ("password: {}", "Müller2024!xq"),
    ("password: {} or ask", "Sommer24ßKq7z"),
    *(
        (
            f"{start}-----BEGIN PRIVATE KEY-----{joint}{{}}{joint}-----END PRIVATE KEY-----{end}",
            joint.join([token("MIIE", 60), token("A", 63), "Qx7="]),
        )
        for start, joint, end in (
            ('"', r"\r\n", '"'),
            ("> ", "\n> ", ""),
            ("# ", "\n# ", ""),
            ('PEM = ("', '\\n"\n    "', '")'),
            ("pem = '", "\\n' +\n  '", "';"),
        )
    ),
    ("Pay with {}.", "4539\u00a01488\u00a00343\u00a06467"),
    (r'"card\n{}"', "4539148803436467"),
    ("Use {}.", KEY.replace("_", r"\_")),
    ("Use {}.", token(r"sk\_live\_", 32)),
]


PLACES = [  # of a password, at the §
    "Server=db7;Uid=rpt;Password=§;Encrypt=true",
    "Pwd=§;Initial Catalog=stock",
    '"Default": "Host=db;User Id=rpt;Password=§"',
    "host=db user=rpt password=§ dbname=stock",
    "jdbc:mysql://db/stock?user=rpt&password=§&ssl=true",
    "cache:6380,password=§,ssl=True",
    "postgres://rpt:§@db7.quillfen.internal:5432/stock?from=a@b.org",
    "redis://:§@localhost",
    "See <smtp://maria@quillfen.io:§@mail.quillfen.io>.",
    "rpt:§@tcp(db:3306)/stock",
    "sqlplus rpt/§@stock",
    "curl https://api.test \\\n  -H 'A: b' \\\n  -u rpt:§ \\\n  -v",
    "curl -su 'rpt:§' https://api.test",
    'curl --user "maria@quillfen.io:§" https://api.test',
    "curl -d 'user=rpt&password=§' https://api.test",
    "wget --password=§ https://api.test",
    "tool --db-password § --verbose",
    "mysqldump -u rpt \\\n  -p'§' stock",
    "sshpass -p § ssh box",
    "docker login -u rpt -p § registry.test",
    "sqlcmd -S db -U sa -P '§'",
    "redis-cli -h cache -a § ping",
    "ldapsearch -x -w § -b dc=a",
    "htpasswd -b users rpt §",
    "echo '§' | sudo -S reboot",
    "echo rpt:§ | chpasswd",
    'ConvertTo-SecureString "§" -AsPlainText',
    "smbclient //nas/a -U rpt%§",
    "PGPASSWORD=§ psql stock",
    "keytool -storepass § -list",
    "requirepass §",
    "machine api.test login rpt password §",
    "machine api.test\n  login rpt\n  password §\n",
    "db7:5432:stock:rpt:§\n",
    "CREATE USER rpt IDENTIFIED BY '§';",
    "ALTER ROLE rpt WITH PASSWORD '§';",
    "<server><password>§</password></server>",
    '<wsse:Password Type="text">§</wsse:Password>',
    "<password>\n  §\n</password>",
    "<password><![CDATA[§]]></password>",
    '<db user="rpt" password="§"/>',
    '<add key="DbPassword" value="§" />',
    '<add value="§" key="DbPassword" />',
    '<property name="connection.password">§</property>',
    "<name>db.password</name>\n<value>§</value>",
    "<key>Password</key><string>§</string>",
    "<tr><td>Password</td><td>§</td></tr>",
    "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: DEBUG",
    'env:\r\n  - name: "DB_PASSWORD"\r\n    value: "§"\r\n',
    "- value: §\n  name: DB_PASSWORD",
    "- {name: DB_PASSWORD, value: §}",
    '[{"name": "DB_PASSWORD", "value": "§"}]',
    '{"ParameterKey":"DBPassword","ParameterValue":"§"}',
    "password: >-\n  §\n",
    "DB_PASSWORD_PROD=§",
    "POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-§}",
    "define('DB_PASSWORD', '§');",
    'os.getenv("DB_PASSWORD", "§")',
    'process.env.DB_PASSWORD || "§"',
    'source.setPassword("§");',
    'get(url, auth=("rpt", "§"))',
    "| Host | Password | Note |\n|---|---|---|\n| db7 | `§` | old |",
    "Host | **Admin password**\n--- | ---\ndb7 | §",
    "host,user,password,note\ndb7,rpt,§,old\n",
    '\ufeff"host";"Passwort"\r\n"db;7";"§"\r\n',
    "host\tdb_password\ndb7\t\ndb8\t§",
    "setting,value\npassword,§\n",
    r'"run": "curl --user \"rpt:§\" https://api.test"',
    r'"body": "[{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}]"',
    "Login: maria / §",
    "username/password: maria / §",
    "user maria, pass §",
    "The password we use for staging is §.",
    '<add name="DbPassword" type="text" value="§"/>',
    "Use § as the password.",
    "Sign in as maria (password §) first.",
    "Password (staging): **§**",
    "Wi-Fi: Orchard, pw: §",
    "Das Passwort für den Router lautet §.",
    "Kennwort: §",
    "Le mot de passe du serveur est §.",
    "Mot de passe\u00a0: « § »",
    "La contraseña es §.",
    "La password è §.",
    "A senha do banco é §.",
    "Het wachtwoord is §.",
    "Hasło: §",
    "Lösenord: §",
    "Пароль: §",
    "登录密码§，不要外传",
    "| 主机 | 密码 |\n|---|---|\n| db7 | § |",
]
SECRETS += [
    (place.replace("{", "{{").replace("}", "}}").replace("§", "{}"), password)
    for place in PLACES
    for password in ("Kq7Ueio7vEJP2", "Admin@Quillfen2031", "$unfl0wer88")
]
SECRETS += [
    ("password: {}", password)
    for password in (
        *(
            "Admin@7731x",
            "Maria1234!",
            "Beetroot77!",
            "Greatest#77x",
            "#Leeds2019x",
            "Armstrong_88",
        ),
        *(
            "Password2024!",
            "MySecretGarden9",
            "@Harrogate71",
            "Maria.Okafor88",
            "Root#4471",
            "%Testa9q",
        ),
        *("(Leeds)2019", "/Qz81kfp", "~tamsin_1984", "marmalade", "otter-piano-velvet"),
        *(r"Zk4\nq9Lx", "a'b\"c<d>7;e=1", "48213907"),
    )
]
SECRETS += [
    ("password: {}", "BlueHorseBattery"),
    ("password: {}", "Example$Street41"),
    ("curl -u rpt:{} https://api.test", "marmalade"),
    ('passphrase = "{}"', "otter piano velvet"),
    ("postgres://rpt:{}@db7/stock", "Ot#Kq/beK?g7"),
    ("The door code is {}.", "4821"),
    ("PIN: {}", "739104"),
    ('<add key="ApiKey" value="{}"/>', token("", 32, HEX)),
    ("service,api key\nmaps,{}", token("", 28)),
    *(
        ("Call it with ({}), then stop.", each)
        for each in (
            token("glpat-", 20),
            token("shpat_", 32, HEX),
            token("dop_v1_", 64, HEX),
            token("dapi", 32, HEX),
            token("dp.pt.", 43),
            token("pplx-", 48),
            token("hvs.", 95),
            token("PMAK-", 24, HEX) + token("-", 34, HEX),
            token("SG.", 22) + token(".", 43),
            token("7301948265:AA", 33),
            token("eyJ", 20) + token(".eyJ", 40) + token(".", 43),
        )
    ),
    ("https://hooks.slack.com/services/{}", token("T02QX7L/B07KD4M/", 24)),
    ("https://discord.com/api/webhooks/{}.", token("918273645546372819/", 68)),
    ("https://a.webhook.office.com/webhookb2/{}", token("", 36, HEX) + token("@", 36, HEX)),
    ("https://hooks.zapier.com/hooks/catch/{}/", "8841023/b7kq2xz"),
    ("https://hook.eu1.make.com/{}", token("", 32, HEX)),
    ("https://maker.ifttt.com/trigger/go/with/key/{}", token("", 22)),
    ("https://open.feishu.cn/open-apis/bot/v2/hook/{}", token("", 36, HEX)),
    ("https://hc-ping.com/{}", token("", 36, HEX)),
    ("https://chat.quillfen.io/hooks/{}", token("", 26, HEX)),
    ("https://oapi.dingtalk.com/robot/send?access_token={}", token("", 64, HEX)),
    ("https://a.blob.test/b?sv=2&sig={}&sp=r", token("", 44)),
    ("https://{}@o1.ingest.sentry.io/7", token("", 32, HEX)),
]


def card(prefix, *groups):
    number = token(prefix, sum(groups) - len(prefix) - 1, string.digits)
    digits = iter(number + luhn.calc_check_digit(number))
    return " ".join("".join(next(digits) for _ in range(size)) for size in groups)


SECRETS += [
    *(
        ("Use {} 12/29.", card(prefix, 4, 4, 4, 4))
        for prefix in ("2221", "2720", "2200", "3528", "6011", "65", "62", "5018", "6759", "9792")
    ),
    ("Use {}.", card("37", 4, 6, 5)),
    ("Use {}.", card("36", 4, 6, 4)),
    ("Use {}.", card("62", 4, 4, 4, 4, 3)),
    ("卡号{}", card("62", 19)),
    ("Visa: {}", card("4", 13)),
    ("身份证{}", "330106198704123516"),
]
HARMLESS = [
    "export GITHUB_TOKEN=ghp_" + "x" * 36,
    "AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE",
    "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
    'api_key = "your-api-key-here"\ntoken = os.environ["TOKEN"]\nsecret: ${{ secrets.NPM_TOKEN }}',
    "OPENAI_API_KEY=sk-1234567890abcdefghijklmnop",
    'password = "password123"\npassword: <password>\npassword = request.form.password',
    "The password is required. Password: minimum 8 characters. Hash the password: argon2id.",
    "postgres://user:pass@db:5432/app and redis://:s3cret@localhost",
    "const token = await getAccessTokenSilently2();\ncache_key = build_v2_cache_key_for_user",
    f"Pin the action to {token('', 40, '0123456789abcdef')}. sha256: {token('', 64, 'abc123')}",
    "id: 550e8400-e29b-41d4-a716-446655440000",
    "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    "Test with 4242 4242 4242 4242 or DE89 3704 0044 0532 0130 00. SSN format: 123-45-6789.",
    f"Idempotency-Key: {token('', 32)}\nAuthorization: Bearer {token('eyJ', 30)}...",
    'password: cGFzc3dvcmQxMjM=\npassword: "$2b$10$N9qo8uLOickgx2ZMRZ"\npassword: f.getV2(p1,k2)',
    'mysql -u root -p"$MYSQL_PASSWORD"; curl -u admin:admin123 localhost',
    'DB_PASSWORD=\nRETRY2=a1b2c3x\n\npassword: "Must be 8 to 64 characters"\nPASS: case7b_login',
    "| password | varchar(255) |\n\npassword:\n  minLength8: true\n\n密码：“至少8位，含A到Z”",
    "| Link | Auth | Port |\n|---|---|---|\n| Store | Password | TCP5432 |",
    "Generate a key: `ssh-keygen -t ed25519 -f ~/.ssh/id_ed25519`",
    f"The drawing's file key is {token('', 22)}.",
    *(
        place.replace("§", stand_in)
        for place in PLACES
        for stand_in in (
            *("<secret>", "&lt;secret&gt;", "<secret-2>", "REDACTED", "REDACTED_SECRET"),
            *("${DB_PASSWORD}", "$DB_PASSWORD", "your_password", "********", "SecurePass123!"),
        )
    ),
    *(
        f"password: {value}"
        for value in (
            *(
                "required",
                "string",
                "hashedPassword",
                "z.string().min(8)",
                "Optional[str]",
                "P@ssw0rd",
            ),
            *(
                "{{ vault_pw }}",
                "%DB_PASS%",
                "/run/secrets/db",
                "op://vault/db/password",
                "changeme",
            ),
            *("req.body.password", "12345678", "mindestens 8 Zeichen", "[hidden]", "postgres"),
        )
    ),
    'Mot de passe : oublié\n"password": "Contraseña"\nexisting_secret: pg-creds-v2',
    "Then pass `z_axis=0`, and run date -u +%Y-%m-%dT%H:%M:%SZ as --user app:appgroup.",
    "image: grafana\npassword: grafana",
    "docker run -u 1000:1000 --user node:node app; mkdir -p build2/out; open http://a:8080/x@2",
    "Pin to 2024. pin: 13. PIN: 1234. First pass: tokenize. Palabra clave: marketing",
    "user,password,hostname\nid 990101198704123514",
    f"Order {card('62', 19)} at {card('4', 13)}.",
    "Try 4000 0566 5566 5556 or 5555555555554444.",
    "https://hooks.slack.com/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX",
]


def found(text):
    return [text[each.start : each.end] for each in find_secrets(text)]


@pytest.mark.parametrize(("around", "secret"), SECRETS)
def test_a_secret_is_found_exactly_and_starred(around, secret):
    text = around.format(secret)
    assert found(text) == [secret]
    assert secret[-4:] not in Mask()(text)
    assert len(Mask()(text)) == len(text) and found(Mask()(text)) == []


def test_placeholders_code_and_remarks_are_no_secrets():
    assert {text: found(text) for text in HARMLESS if found(text)} == {}


@pytest.mark.parametrize(
    "recognizer", [*logins.RECOGNIZERS, *tokens.RECOGNIZERS, *identifiers.RECOGNIZERS]
)
def test_each_pattern_has_a_sample(recognizer):
    texts = [around.format(secret) for around, secret in SECRETS]
    patterns = recognizer.patterns.items()
    assert [name for name, each in patterns if not any(map(re.compile(each).search, texts))] == []


def is_found_whole(password):
    """Quotes around it, and a full stop, comma or semicolon after it, may be the line's own."""
    bare = re.sub("[.,;]$", "", password)
    unquoted = re.sub(r"""^(["'`])(.*)\1$""", r"\2", bare)
    return found(f"password: {password}\n") in ([bare], [unquoted])


def missed_passwords(alphabet, count, seed=0):
    draw = random.Random(seed)
    passwords = ("".join(draw.choices(alphabet, k=draw.randint(8, 24))) for _ in range(count))
    return [each for each in passwords if not is_found_whole(each)]


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_every_random_password_is_found(alphabet):
    assert missed_passwords(ALPHABETS[alphabet], 300) == []


@pytest.mark.parametrize("value", ["sunshine", "4821", "admin123", "correct-horse-battery-staple"])
@pytest.mark.parametrize(
    "said", ["My password is {}.", "PIN: {}", "密码是{}，别忘了", "pwd  = “{}”"]
)
def test_what_only_might_be_a_password_is_starred_whole(said, value):
    assert Mask().quoted(said.format(value)) == said.format("*" * len(value))


def test_a_known_secret_is_found_where_it_stands_alone_and_starred_anywhere():
    secrets = find_secrets("password: Marmot_7q\npassword: Marmot_7q-b\nPIN: 2019")
    text = "é\ud83d Marmot\\_7q, xMarmot_7q and Marmot_7q-b in 2019"
    again = KnownSecrets(secrets).recurrences(text)
    assert [text[each.start : each.end] for each in again] == ["Marmot\\_7q", "Marmot_7q-b"]
    assert "Marmot" not in Mask(secrets)(text)


def test_a_marked_secret_is_among_the_recurrences_once():
    text = "mysql -pK9x2mQ7vLw; again K9x2mQ7vLw. PIN: 4821"
    secrets = find_secrets(text)
    again = KnownSecrets(secrets).recurrences(text, secrets)
    assert [each.value for each in again] == ["K9x2mQ7vLw", "K9x2mQ7vLw", "4821"]


@given(st.lists(st.sampled_from([*PLACES, KEY, "\n", "\\", '"']) | st.text(max_size=5), max_size=8))
def test_secrets_come_in_order_without_overlaps(pieces):
    text = "".join(pieces).replace("§", "Kq7Ueio7")
    edges = [edge for each in find_secrets(text) for edge in (each.start, each.end)]
    assert edges == sorted(edges) and all(found(text))
