// Every place is tried with every look of value, and code without a secret must come through unchanged. The
// values are made up, and are joined to their places only here, so that no scanner takes this file for a
// leak.

#include <gmock/gmock.h>

#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using Texts = std::initializer_list<std::string_view>;

// Each form is a line, in which @S is the secret and ¶ a line end.
void expect_hidden(std::string_view forms, Texts values) {
  for (const auto line : util::lines(util::trim(forms))) {
    const std::string form = util::replace_all(line, "¶", "\n");
    for (const auto value : values) {
      EXPECT_EQ(redact(util::replace_all(form, "@S", value)), util::replace_all(form, "@S", k_redacted));
    }
  }
}

void expect_unchanged(std::string_view forms) {
  for (const auto line : util::lines(util::trim(forms))) {
    const std::string text = util::replace_all(line, "¶", "\n");
    EXPECT_EQ(redact(text), text);
    EXPECT_EQ(redact(text + "\nmore"), text + "\nmore");
  }
}

const Texts k_passwords = {"Poyraz4471k",  "Exchanged2031!", "n0tHere#yet", "hunter2",
                           "Tr0ub4dor&3",  "P@ssw0rd!",      "Çınar1907",   "Yaz_2031",
                           "Mavi.Deniz42", "7hills-Todo9",   "Password123", "kX9$mQ2^vL7*"};
const Texts k_keys = {"Zk3vQ9xT1bLm7RwYc5NdH8sJ2pGf4AeU", "9f8e7d6c5b4a39281706f5e4d3c2b1a0",
                      "q8w7rt2k0zj4mx9vb1nc6hs3"};

TEST(SecretPlaces, Settings) {
  expect_hidden(R"(
DB_PASSWORD=@S
export PGPASSWORD='@S' && psql
MYSQL_PWD=@S mysql shop
DBPASS=@S
SMTP_PASS="@S"
PASSWORD_ADMIN=@S
docker run -e POSTGRES_PASSWORD=@S -p 5432:5432 postgres
ENV DB_PASSWORD @S
ARG DB_PASSWORD=@S
DB_PASSWORD ?= @S
$env:DB_PASSWORD = "@S"
spring.datasource.password=@S
[client]¶password = @S¶host = db
  password: @S  # rotate
  adminPassword: '@S'
password: |¶  @S¶user: app
password:¶  @S¶
- name: DB_PASSWORD¶  value: @S
{"name": "DB_PASSWORD", "value": "@S"}
{ name = "DB_PASSWORD", value = "@S" }
ParameterKey=DBPassword,ParameterValue=@S
variable "db_password" {¶  type = string¶  default = "@S"¶}
{"user":"app","password":"@S"}
"{\"password\": \"@S\"}"
"{\\\"password\\\":\\\"@S\\\"}"
summary: "export DB_PASSWORD=\"@S\""
PASSWORD=${DB_PASSWORD:-@S}
requirepass @S
machine api.test login dev password @S
db.test:5432:shop:app:@S
localhost:*:*:app:@S
//npm.test/:_password=@S
<password>@S</password>
<db:Password type="plain">@S</db:Password>
<password><![CDATA[@S]]></password>
<user name="app" password="@S"/>
<add key="SmtpPassword" value="@S" />
<property name="connection.password">@S</property>
<entry value="@S" key="password"/>
- value: @S¶  name: DB_PASSWORD
<key>Password</key>¶<string>@S</string>
)",
                {"Poyraz4471k", "Exchanged2031!", "n0tHere#yet", "Tr0ub4dor&3", "P@ssw0rd!", "Çınar1907",
                 "kX9$mQ2^vL7*"});
}

TEST(SecretPlaces, CodeAndQueries) {
  expect_hidden(R"(
connect(user="app", password="@S")
'password' => '@S',
define('DB_PASSWORD', '@S');
os.getenv("DB_PASSWORD", "@S")
process.env.DB_PASSWORD || '@S'
config["password"] = "@S"
source.setPassword("@S");
if (password == "@S") {
password := "@S"
let password = String::from("@S");
smtp.login(user, "@S")
INSERT INTO users (name, password) VALUES ('ada', '@S');
requests.get(url, auth=("admin", "@S"))
new NetworkCredential("app", "@S")
DriverManager.getConnection(url, "app", "@S")
CREATE ROLE app LOGIN PASSWORD '@S';
CREATE LOGIN app WITH PASSWORD = N'@S';
ALTER USER app IDENTIFIED WITH caching_sha2_password BY '@S';
CREATE USER app IDENTIFIED BY @S;
Server=db;User Id=sa;Password=@S;Encrypt=true
Driver={ODBC};Uid=app;Pwd=@S;
host=db password=@S dbname=shop
mongodb+srv://app:@S@cluster.test/shop
smtp://dev@mail.test:@S@smtp.test:587
app:@S@tcp(db:3306)/shop
jdbc:oracle:thin:app/@S@db:1521/shop
)",
                k_passwords);
}

TEST(SecretPlaces, Commands) {
  expect_hidden(R"(
mysqldump -h db -u root -p@S shop
mysql -uroot -p'@S'
curl -s --user admin:@S https://x.test
curl -u 'admin:@S' https://x.test
wget --http-password=@S https://x.test
docker login images.test -u dev -p @S
az login --service-principal -u app -p "@S"
mongosh -u app -p @S
redis-cli -h cache -a @S ping
sqlcmd -S db -U sa -P '@S'
ldapsearch -x -D cn=admin -w @S
keytool -list -storepass @S -keystore a.jks
openssl pkcs12 -export -passout pass:@S
unzip -P @S a.zip
htpasswd -bc users admin @S
smbclient //files/share -U dev%@S
sqlplus app/@S@shop
twine upload -u dev -p @S
rabbitmqctl add_user app @S
echo 'root:@S' | chpasswd
echo "@S" | sudo -S true
echo @S | docker login -u dev --password-stdin
kubectl create secret generic db --from-literal=password=@S
helm install db --set auth.rootPassword=@S,auth.database=shop
gh secret set DB_PASSWORD --body "@S"
java -Ddb.password=@S -jar a.jar
ConvertTo-SecureString "@S" -AsPlainText
)",
                k_passwords);
}

TEST(SecretPlaces, NotesInEnglishAndTurkish) {
  expect_hidden(R"(
The password is @S.
the staging password is now `@S`, ask Ada
The password for the staging database is @S and it expires soon
Password for admin: @S
I changed the root password to @S yesterday
log in with user admin and password @S
login is admin / @S
Credentials: admin / @S
user/pass: admin / @S
use @S as the password
**Password:** @S
- **Password** (staging): `@S`
Password: **`@S`**
pw: @S
PASSWORD IS @S
Password → @S
| Password | `@S` |
- 14:03 | DB_PASSWORD | @S |
password (staging) = @S
| Host | Password | Note |¶|---|---|---|¶| a | @S | x |¶| b | `@S` | y |¶
Password:¶```¶@S¶```
ŞİFRE: @S
SIFRE=@S
PAROLASI: @S
Şifremiz @S oldu
veritabanı parolası: @S
sunucunun şifresi "@S" olarak değişti
şifre olarak @S kullan
şifreyi @S yaptım
giriş bilgileri: admin / @S
)",
                k_passwords);
}

TEST(SecretPlaces, CodeThatAFormatterWrapped) {
  expect_hidden(R"(
os.environ.get(¶    "DB_PASSWORD",¶    "@S",¶)
os.getenv(¶    "SECRET_KEY", "@S"¶)
config(¶    "api_key",¶    default="@S",¶)
DB_PASSWORD = (¶    "@S"¶)
SECRET_KEY = (¶    "@S"¶)
api_key: str = (¶    "@S"¶)
password = \¶    "@S"
source.setPassword(¶    "@S");
process.env.DB_PASSWORD ||¶  '@S'
process.env.DB_PASSWORD¶  ?? '@S'
smtp.login(¶    user,¶    "@S",¶)
)",
                {"Poyraz4471k", "Exchanged2031!", "Zk3vQ9xT1bLm7RwYc5Nd"});
  expect_unchanged(R"(
names = [¶  "password",¶  "address12",¶]
PASSWORD_HELP = (¶    "Use 12 characters"¶)
password = (¶    "Enter your password"¶)
)");
}

TEST(SecretPlaces, ArgumentsOfKnownCalls) {
  expect_hidden(R"(
["mysql", "-uroot", "-p@S"]
[¶  "mysqldump",¶  "-p@S",¶]
['redis-cli', '-a', '@S', 'ping']
["sshpass", "-p", "@S", "ssh"]
["docker", "login", "-u", "ci", "-p", "@S"]
["curl", "-u", "admin:@S"]
jwt.sign(payload, "@S")
jwt.encode({"id": 1, "role": 2}, '@S', algorithm="HS256")
bcrypt.hash("@S", 10)
bcrypt.hashpw(b"@S", salt)
create_superuser("admin", "a@b.io", "@S")
)",
                {"Poyraz4471k", "Exchanged2031!", "Tr0ub4dor&3"});
  expect_hidden(R"(jwt.verify(token, "@S"))", k_keys);
  expect_unchanged(R"(
["mysql", "-uroot", "-p", "shop2031"]
jwt.sign(payload, secret, "HS256")
createHmac("sha256", "base64urlnopad")
bcrypt.hash(password, 10)
create_user("ada", "ada2031@shop.io")
)");
}

TEST(SecretPlaces, AnUnmistakablePasswordAnywhereInASentenceAboutOne) {
  expect_hidden(R"(
Şifreyi değiştirdim: @S
Şifreyi değiştirdim, yenisi @S
admin paneline @S şifresiyle giriyoruz
@S parolasıyla bağlan
şifre de şu @S
Parolayı dün @S'e çevirdik.
The password we use is @S
The password's @S.
The staging password (rotated today) is `@S`, ask Ada
@S is the admin password
We picked "@S" as our new shared password.
password changed from @S to @S
Passwords: staging @S, prod @S
Log in as admin with @S
You can sign in to the panel using @S.
)",
                {"Poyraz4471k", "Exchanged2031!", "Bursa16!yesil", "Tr0ub4dor&3", "Çınar1907", "deniz42!x"});
  expect_unchanged(R"(
The password was rotated. Poyraz4471 is the build host.
The password form breaks on Windows2019 and Office365!
The password reset mail goes to Ada1990@shop.io
We store the password with Argon2id, see Rfc2898 and shop#1423
The password check needs Helper@2.1.0 and $Value12
Şifreleme için Poyraz4471 sunucusu kullanılır.
Passwords are checked in AuthService#login2 with Keccak256 until January2031.
Log in with OAuth2 or Microsoft365
)");
}

TEST(SecretPlaces, BracketsAndPercentSignsInASetting) {
  expect_hidden("DB_PASSWORD=@S\n\"password\": \"@S\"",
                {"Kedi(2027)", "Martı[1967]x", "%Yaz2027%", "a7{Qz}9<Lm>2xw", "9k<Rt>4b[Wq]z1"});
  expect_unchanged(R"x(
DB_PASSWORD=%DB_PASSWORD%
DB_PASSWORD=%DbPass2%
DB_PASSWORD={prefix}2031
"password": "String(255)"
)x");
}

TEST(SecretPlaces, VersionsTicketsAndNamesStay) {
  expect_unchanged(R"x(
"next-auth": "^5.0.0-beta.25",
"@octokit/auth-token": "4.0.0-rc.1"
"csrf-token": "2.1.0rc1"
existingSecret: postgres14-auth
secret: redis72-creds
The compiler pass is mem2reg.
The first pass is O(n^2)
Our lowering pass was stage2opt.
Forgot password: PROJ-1423
Wrong password: HTTP401
Invalid password: E10432
Parolası 2027-03-14'te değişti.
Şifre v2.3'te değişti.
Şifre v2.3'ten beri zorunlu.
Şifre PostgreSQL16'da scram ile saklanır.
Parola Keycloak24’te duruyor.
)x");
  expect_hidden("Wrong password: @S\nthe wifi pass is @S\nthe guest pass is @S", {"Poyraz4471k"});
  expect_hidden("Password: @S", {"KALE-1423", "12.05.1990ali"});
}

TEST(SecretPlaces, WordsAloneWhereNoVariableCouldStand) {
  expect_hidden(R"(
DB_PASSWORD=@S
password: @S
password = @S
Şifre: @S, kullanıcı: ada
şifrem @S
the password is @S.
"password": "@S"
<password>@S</password>
postgres://app:@S@db/shop
tool --password @S --verbose
JWT_SECRET=@S
)",
                {"trabzonspor", "marmalade", "purple-otter-lantern", "19671967"});
  expect_hidden("passphrase: @S\nSMTP_PASSWORD=\"@S\"", {"qwfp zxcv arst neio", "purple otter lantern glow"});
}

TEST(SecretPlaces, Keys) {
  expect_hidden(R"(
MAPS_KEY=@S
DATADOG_API_KEY_PROD: @S
GITHUB_TOKEN_CI=@S
secret_key_base: @S
AccountName=a;AccountKey=@S;EndpointSuffix=x
//npm.test/:_authToken=@S
"auth": "@S"
PrivateKey = @S
X-Api-Key: @S
curl -H 'Authorization: Token @S'
{"Authorization": "Bearer @S"}
Cookie: theme=dark; sid=@S; remember=@S
https://x.test/a?X-Amz-Signature=@S&b=1
https://x.test/a?key=@S
https://@S@git.test/a.git
https://@S@errors.test/42
tool --api-key @S run
the access token is @S
API anahtarı: @S
APİ ANAHTARIMIZ @S
kind: Secret¶metadata:¶  name: db¶data:¶  first: @S¶  second: @S¶type: Opaque
)",
                k_keys);
  expect_hidden("client-key-data: @S\nAPI_KEY=\"@S\"",
                {util::replace_all(std::string(300, '.'), ".", "Zk3vQ9xT1bLm/7R")});
  expect_hidden("admin:$apr1$@S", {"Zk3vQ9xT$1bLm7RwYc5NdH8sJ2pGf4"});
}

TEST(SecretPlaces, CodeWithoutASecretStays) {
  expect_unchanged(R"x(
def login(user, password=None):
def login(user: str, password: str = "", token: Optional[str] = None):
connect(user=user, password=db_password)
connect(password=hashed, token=token2)
    password=args.password,
self.password = password
    password = form.cleaned_data["password1"]
password = getpass("Password: ")
password = input('Password: ') or ''
  password: string;
  password?: string
  password: String!
  password: z.string().min(8),
  pub password: Option<String>,
  password: &'a str,
Password string `json:"password"`
Password: cfg.DB.Password,
password: SecretStr
password varchar(255) NOT NULL,
private_key: Ed25519PrivateKey
const token = await getToken2(user);
url = "password=" + password + "&user=" + user
$dsn = 'password='.$password.';';
printf("password=%s token=%s\n", a, b);
f"postgres://{user}:{password}@{host}/db"
'password' => 'required|min:8|confirmed',
"password": "Passwort",
"password": "The password is incorrect.",
"forgot_password": "Unuttum",
type={shown ? "password" : "text"}
fields = ["password", "username"]
PASSWORD_FIELD = "user_pw1"
PASSWORD_MIN_LENGTH=12
ALLOW_EMPTY_PASSWORD=yes
MYSQL_RANDOM_ROOT_PASSWORD=1
POSTGRES_PASSWORD_FILE=/run/secrets/db
POSTGRES_PASSWORD=postgres
DB_PASSWORD=changeme
DB_PASSWORD=
password: ${{ secrets.DB_PASSWORD }}
password: "{{ vault_db_password }}"
password: !vault |
password: *db_password
- name: DB_PASSWORD¶  valueFrom:¶    secretKeyRef:¶      name: db-creds-2031¶      key: password
existingSecret: shop-db-2031
<password>${env.DB_PASSWORD}</password>
<label for="password">Parola</label>
<input type="password" name="password" value="">
PWD=/home/ada/shop
proxy_pass http://127.0.0.1:8080;
bypass=cache2031
docker run -u www-data:www-data -p 8080:80 shop
docker exec -u root:staff app id
mysql -u root -p shop
mkdir -p build2031
ssh -p 2222 host
docker login --password-stdin images.test
git@git.test:team/shop.git
cache_key = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
{"key": "Linux-node-9f8e7d6c5b4a39281706f5e4d3c2b1a0"}
gpg --recv-keys 9F8E7D6C5B4A3928
blurFirstPass = "scale=w=2:h=2";
Login("git.test", "octavia", token)
PublicKeyToken=b77a5c561934e089
session_id: 550e8400-e29b-41d4-a716-446655440000
key: 550e8400-e29b-41d4-a716-446655440000
Authorization: Bearer $TOKEN
Authorization: Basic authentication
)x");
}

TEST(SecretPlaces, TalkOfSecretsStays) {
  expect_unchanged(R"(
The password is incorrect.
The password is stored in the vault.
The password is hashed with argon2id.
the password is base64-encoded
The password was changed on 2031-04-02.
Password: at least 12 characters
Password: see 1Password
password reset is broken since 3f2a9c1e
the token is valid for 3600s
The token refresh fails in src/auth2/token.py:120
pass --no-verify to skip it
Tests pass on python3.12 and arm64
login with OAuth2 / OIDC
user: ada / team: payments
Şifre: zorunlu
şifresi değişti
Parola en az 12 karakter olmalı
şifreleme: AES-256-GCM
)");
}

TEST(SecretPlaces, RedactingTwiceChangesNothingMore) {
  const std::string once =
      redact("a://u:Poyraz4471k@h/?token=Poyraz4471k PASSWORD=\"x9\"y password: Poyraz4471k");
  EXPECT_THAT(once, testing::Not(testing::HasSubstr("Poyraz")));
  EXPECT_EQ(redact(once), once);
}

}  // namespace
}  // namespace bellek::store
