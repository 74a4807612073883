import random
import string

import pytest

from guardpack.guards.secrets.marker import MASK, hidden
from guardpack.guards.secrets.mask import recognised

# Made up by pressing keys.
VALUES = ["Zq81mNv3Lk09Pw4Rt7Yx", "9f3b1c7e5a2d48f6b0c9e1a7d3f58b24", "q7+Xk2/vBn9TzR4wLm8sYg=="]


def masked(text):
    return hidden(text, recognised(text))


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize(
    "line",
    [
        "export REDIS_PASSWORD='%s'",
        "  password: %s # rotated",
        "spring.datasource.password=%s",
        "SECRET_KEY_BASE=%s\r\nPORT=1",
        "MAILGUN_KEY=%s",
        "GITHUB_TOKEN_CI=%s",
        "Server=db;Uid=sa;Pwd=%s;Encrypt=true",
        "Data Source=db;Password=%s;User Id=sa",
        "< X-Api-Key: %s",
        "Ocp-Apim-Subscription-Key: %s",
        "PRIVATE-TOKEN: %s",
        "AUTHORIZATION: Token %s",
        "Proxy-Authorization: Basic %s",
        "headers={'Authorization': 'Bearer %s', 'Accept': '*/*'}",
        "{ user: 'app', password: \x1b[32m'%s'\x1b[39m }",
        '{"body": "{\\"refresh_token\\":\\"%s\\"}"}',
        "'api_key' => '%s',",
        '{:password=>"%s"}',
        'apiKey := "%s"',
        'password: str = "%s"',
        "Config(user='a', password='%s')",
        "Config{User:a Password:%s Port:1}",
        "Settings(user=a, clientSecret=%s)",
        "<password>%s</password>",
        '<add key="ApiKey" value="%s" />',
        "- name: DB_PASSWORD\n  value: %s",
        '{"name": "API_TOKEN", "value": "%s"}',
        '{\n  "name": "API_TOKEN",\n  "value": "%s"\n}',
        "token: |\n  %s",
        "GET /v1/items?access_token=%s&page=2 HTTP/1.1",
        "otpauth://totp/shop?secret=%s&algorithm=SHA1",
        "<a href='/?token=%s&amp;id=2'>",
        "https://maps.example.com/api?key=%s",
        "node app.js --api-key %s --port 1",
        "app -Ddb.password=%s",
        '"Env": ["PATH=/bin", "JWT_SECRET=%s"]',
        "DB_PASSWORD: ${DB_PASSWORD:-%s}",
        "Cookie: theme=dark; session=%s",
        "+ mysql -u root -p%s shop",
        "+ curl -u dev:%s https://example.com",
        "//registry.example.com/:_authToken=%s",
        "src/a.env:3:SMTP_PASS=%s",
        '"SessionToken": "%s",',
        "PrivateKey = %s",
        "Invalid API key: %s",
        "The password is: %s",
        "Secret key: %s",
        "next=%%2Fa%%3Ftoken%%3D%s%%26a",
        "jwt: %s",
        "password_confirmation: %s",
        "Using token: %s",
        'http.Header{"X-Api-Key":[]string{"%s"}}',
        '{"x-api-key": ["%s"]}',
        "Settings(secret_key=b'%s')",
        'Config { api_key: Some("%s") }',
        '["password"]=>\n  string(20) "%s"',
        "<key>APIKey</key>\n<string>%s</string>",
        "<name>db.password</name><value>%s</value>",
        '~ password = "old" -> "%s"',
        "{&quot;api_key&quot;: &quot;%s&quot;}",
        "state=%%7B%%22api_key%%22%%3A%%22%s%%22%%7D",
        "Unseal Key 1: %s",
        "a=1\\napi_key=%s",
        "**API key:** `%s`",
        "**Password**: %s",
        "API_KEY ?= %s",
        'source.setPassword("%s");',
        'char password[] = "%s";',
        'const char secret[33] = "%s";',
        'const API_KEY: &str = "%s";',
        "password: !!str %s",
        'psk="%s"',
        "auth=('deploy', '%s')",
        '#{password => <<"%s">>,port => 5432}',
        '#{<<"api_key">> => <<"%s">>}',
        '[{username,<<"app">>},{password,<<"%s">>}]',
        '[{<<"x-api-key">>, <<"%s">>}]',
        '{"log": "{db_password,<<\\"%s\\">>}"}',
        '{password, "%s"}',
        'password: ~c"%s"',
        "[('user', 'a'), ('password', '%s')]",
        'NSString *apiKey = @"%s";',
        "A temporary password is generated for root@localhost: %s",
    ],
)
def test_a_generated_value_after_a_secrets_name(line, value):
    assert masked(line % value) == line % MASK


@pytest.mark.parametrize(
    "line",
    [
        "machine example.com login dev password %s",
        "| client_secret | %s |",
        "│ DB_PASSWORD │ %s │",
        "The password for user ann is %s",
        "requirepass %s",
        "api_key|%s",
        "WEBHOOK_SECRET → %s",
        "Password ........ %s",
        "password - %s",
        "process.env.API_KEY ?? '%s'",
        "CREATE USER a IDENTIFIED BY '%s';",
        "stripeKey: '%s'",
        "define('DB_PASSWORD', '%s');",
        'os.getenv("API_KEY", "%s")',
        "https://%s@example.com/shop.git",
    ],
)
def test_a_loose_tie_counts_only_for_what_is_no_hash(line):
    assert masked(line % VALUES[0]) == line % MASK
    assert masked(line % VALUES[1]) == line % VALUES[1]


def test_a_command_line_is_found_far_into_a_text():
    line = "ls -p\n" + "text\n" * 2000 + "mysql \\\n  -u root -p%s shop\n"
    assert masked(line % VALUES[0]) == line % MASK


@pytest.mark.parametrize("password", ["k9$Tq&2x;Lm(7z", "Summer2031!", "x7Kp2mQ9", "p@ss/W0rd#77"])
@pytest.mark.parametrize("line", ["DB_PASSWORD=%s\nA=1", '{"password": "%s"}', "password: %s"])
def test_a_password_with_symbols_is_masked_whole(line, password):
    assert masked(line % password) == line % MASK


@pytest.mark.parametrize("password", ["k9(),Tq2=(x7Lm", ",k9Tq2;x7Lm", "=k9Tq2&ab=x7Lm"])
@pytest.mark.parametrize("line", ['"password": "%s"', 'password = """%s"""'])
def test_a_quoted_password_may_look_like_code(line, password):
    assert masked(line % password) == line % MASK


@pytest.mark.parametrize("password", [r"k9Tq2\u00e4x7Lm", r"k9\u002Bq\u002B7L"])
def test_a_password_with_escapes_is_masked_whole(password):
    assert masked(f'"password": "{password}"') == f'"password": "{MASK}"'


@pytest.mark.parametrize("password", ["x7Kp2mQ9", "Summer2031#"])
@pytest.mark.parametrize(
    "line", ["DSN=shop/%s@orcl", "proxy ann:%s@10.0.0.7:3128", "{'db': 'shop/%s@db.example.com'}"]
)
def test_a_login_with_no_scheme_needs_a_strong_password(line, password):
    assert masked(line % password) == line % MASK
    assert masked(line % "sunshine") == line % "sunshine"


@pytest.mark.parametrize("password", ["x7Kp2mQ9", "sunshine"])
@pytest.mark.parametrize(
    "line",
    [
        "dial app:%s@tcp(db:3306)/shop",
        "DSN=app:%s@tcp(db)/shop",
        "app:%s@unix(/run/mysqld.sock)/shop",
        "jdbc:oracle:thin:shop/%s@db:1522:orcl",
        "+ sqlplus -S shop/%s@orcl @report.sql",
        'SQL> CONNECT c##shop/"%s"@orcl',
        "expdp userid=shop/%s@orcl",
        "url shop/%s@//db/orcl",
        "url shop/%s@db:1521/orcl",
        "url shop/%s@(DESCRIPTION=(ADDRESS=(HOST=db)))",
    ],
)
def test_any_password_in_a_login_for_go_or_oracle(line, password):
    assert masked(line % password) == line % MASK


@pytest.mark.parametrize(
    "password", ["k9(Tq2]x7Lm", "f(x)Kp[2'Q", '"k9Tq"x7{Lm', "[Gq<KG#,Ay\\fJ[C", "Tq`2;x'7Lm)"]
)
@pytest.mark.parametrize(
    "line",
    [
        "DB_PASSWORD=%s\nA=1",
        "  password: %s\r\n",
        "client_secret = %s",
        "login password=%s failed",
        "Server=db;Pwd=%s;User Id=sa",
    ],
)
def test_an_unquoted_password_with_brackets_or_quotes_is_masked_whole(line, password):
    assert masked(line % password) == line % MASK


@pytest.mark.parametrize("password", [",k9Tq2;x7Lm)", "k9(Tq2&ab=x7Lm]"])
def test_a_variables_line_is_masked_to_its_end(password):
    assert masked(f"A=1\nDB_PASSWORD={password}\r\n") == f"A=1\nDB_PASSWORD={MASK}\r\n"


@pytest.mark.parametrize(
    "text",
    [
        "token = self.tokenizer.convert_ids_to_tokens(ids[0])",
        "const accessToken = getOAuth2AccessTokenV2;",
        "password = bcrypt.hashpw(pw1, salt2)",
        "secret_key=settings.S3_SECRET_KEY_V2,",
        "privateKey: ed25519PrivateKeyPkcs8",
        "password: z.string().min(8).max(64),",
        "password: Uint8Array",
        "{auth:It(e.auth),p256dh:It(e.p256dh)} {auth:e.auth,p256dh:e.p256dh}",
        "token: 0x" + "9f3b1c7e5a" * 4,
        "Next page token: Zq81mNv3Lk09Pw4Rt7Yx",
        "case`password`:return!1;",
        "a.py,sha256=64_YCq81mNv3Lk09Pw4Rt7YxZq81mNv3Lk09Pw4Rt7Y,12",
        "bus://POLICY_NAME:SAS_KEY@host",
        "password = _auth$split2[1]; password = _auth$split2;",
        'PASSWORD_REQUIRED_V2 = "FlowPasswordRequiredResultV2"',
        '"password": "pbkdf2_sha256$260000$Zq81mNv3$Lk09Pw4Rt7Yx"',
        'name="csrfmiddlewaretoken" value="Zq81mNv3Lk09Pw4Rt7Yx"',
        "function f(e){return{password:e.pw,token:t.k2||n(e,1)}}",
        "API_KEY=${{ secrets.API_KEY_2 }} TOKEN=$(cat /run/t0k3n) PASSWORD=${DB_PASSWORD_2}",
        "DB_PASSWORD=postgres DB_PASSWORD=changeme123 API_KEY=your-api-key-here",
        "PWD=/home/dev/x9f3b1c7/a2",
        "APPLICATION_CREDENTIALS=./shop-f7f5e919aa79.json",
        "SSH_KEY=~/.ssh/id_ed25519",
        "password_hash: $2b$12$Zq81mNv3Lk09Pw4Rt7Yx",
        '"token_count": 123456789012, "max_tokens": 200000',
        "tokenizer: Qwen/Qwen2.5-7B-Instruct",
        "secret: projects/1234/secrets/db-password/versions/3",
        "error TS2304: Unexpected token: JSXTagStart",
        "--- PASS: TestS3PutV4 (0.01s)",
        "PASS src/auth/OAuth2JWTv4.test.ts",
        "(password: KDFInput, salt: KDFInput)",
        '{"lblPwd":"Lozinka:"}',
        "STATUS_WRONG_PASSWORD      = 0xC000006A",
        "pass: `picking:${mode2}:z`,",
        "cipher, sessionKey = self.getKerberosS4U2SelfU2U()",
        "secret = base64.b64encode(b'ABCDEFABCDEFABCDEFABCDEF')",
        '"(&(objectCategory=computer)(|(LAPS-Password=*)(ms-MCS-AdmPwd=*)))"',
        "var a=7,jwt=8,Xwt=9,Kwt=10,Zwt=11;",
        "{isWordToken:Qx,isXMLToken:$q,isEndToken:Zv}",
        "UIEnterFunctionKey|UIXMLRPCStringEncoding|UIOther",
        r'{"password": "\u5bc6\u7801\u6846", "lock-password": "\U000f0a7b"}',
        "Ow;5qmPw:5pNOu!5pQJvG",
        "'password': '$1$Zq81mNv3$Lk09Pw4Rt7Yx'",
        "DB_PASSWORD=arn:aws:secretsmanager:us-east-1:123456789012:secret:shop/db-Ab3xQz",
        "bin/a,sha256=hf_Zq81mNv3Lk09Pw4Rt7YxZq81mNv3Lk09Pw4Rt7Y,12",
        "image: ghcr.io/shop/auth:sha-7c1e9a4f2b8d60e3a5f7",
        "Reset password for user: Zq81mNv3Lk09Pw4Rt7Yx",
        "sms://AccountSid:AuthToken@Phone",
        'password = re.compile("[0-9]{2}[!@#]x+")',
        'token = os.getenv("S3_V2_K8S_JWT")',
        "root:password@tcp(db:3306)/shop",
        "sqlplus scott/tiger@orcl; connect user/password@db; sqlplus $USER/$PASS@db",
        "uses: actions/checkout@main, aws/S3Sync2Go@v4, @shop/K8sS3v2@next, img/Bg7xQ2a@2x.png",
        "mailto:x7Kp2mQ9@example.com shop/K8sS3v2Db@sha256:9f3b /home/x7Kp2mQ9@example.com/a",
        'password = kw["pW"][0] or cfg.get(K_PW,"")',
        'e.password=Xn(t)||"",e.pw=t[aB]?.x??-1 ',
        r"password=(?P<pw>\S+) password=%(dbPw)s password=${DB_PW:-$(cat pw)}",
        "{url:i,password:M.val()}}}}else a.password=M.val()}}else secret = this.#toKey(key)",
        "FUNC:_ZNKSs4_Rep12_M_is_leakedEv@GLIBCXX_3.4 8]_!;/+l/tEZih8!VT3*@C3HPP~HiZ",
        'log("password: "+toHex(pW)+"!")',
        'run("password", "9f3b1c7e5a2d48f6b0c9e1a7d3f58b24") {password, <<"changeme">>}',
        "author: Zq81mNv3Lk09Pw4Rt7Yx",
        *(
            f"{name}: {value}"
            for name in (
                *("NextToken", "nextPageToken", "continuation_token", "ClientToken", "csrf_token"),
                *("key", "idempotency_key", "publicKey", "api_key_id", "tokenAddress", "row_key"),
                *("PublicKeyToken", "secret_id", "session_id", "signature", "integrity"),
            )
            for value in VALUES[:2]
        ),
    ],
)
def test_code_hashes_and_ids_stay(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    "line", ["DB_PASSWORD=%s\n", "DB_PASS: %s\n", '{"password": "%s"}', "password=%s\n"]
)
def test_few_short_random_passwords_are_missed(line):
    chance, alphabet = random.Random(0), string.ascii_letters + string.digits
    texts = [line % "".join(chance.choices(alphabet, k=8)) for _ in range(500)]
    assert sum(masked(text) == text for text in texts) < 25
