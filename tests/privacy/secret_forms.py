"""Where people put secrets. «P» is any password, «W» a mere word, «K» any key, and «…» itself."""

FORMS = r"""
DB_PASSWORD_PROD=«P»
SECRET_KEY_PROD=«K»
API_KEY_2=«K»
DBPASS=«W»
DB_PW=«P»
export PGPASSWORD='«W»'
set -x REDIS_PASSWORD «P»
$env:SQL_PASSWORD = "«P»"
setx OPENAI_KEY "«K»"
ENV MYSQL_ROOT_PASSWORD «W»
ARG NPM_TOKEN=«K»
DB_PASSWORD ?= «P»
POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-«P»}
    - RABBITMQ_DEFAULT_PASS=«W»
spring.datasource.password=«W»
[client]⏎user = app⏎password = «W»
smtp_pass: «P»
ansible_become_pass: «W»
- name: DB_PASSWORD⏎  value: «P»
{"name": "API_TOKEN", "value": "«K»"}
{"ParameterKey":"DBPassword","ParameterValue":"«P»"}
variable "db_password" {⏎  type = string⏎  default = "«W»"⏎}
password: >-⏎  «P»
password:⏎«P»
<password>«W»</password>
<Password><![CDATA[«P»]]></Password>
<add key="SmtpPassword" value="«P»" />
<property name="connection.password">«W»</property>
<key>ApiKey</key>⏎<string>«K»</string>
<user username="tomcat" password="«W»" roles="manager"/>
Driver=x;Uid=sa; Pwd=«P»;
jdbc:mysql://db/shop?user=app&password=«W»&useSSL=false
app:«P»@tcp(db:3306)/shop
smtp://bob@corp.test:«P»@smtp.corp.test:587
jdbc:oracle:thin:scott/«W»@db:1521/orcl
db.internal:5432:shop:app:«W»
machine api.corp.test login bob password «W»
requirepass «W»
psk="«W»"
wpa_passphrase=«W»
PresharedKey = «K»
snmp-server community «P» RO
username admin secret 0 «P»
//registry.npmjs.org/:_authToken=«K»
"auth": "«K»"
client-key-data: «K»
API_KEY: str = "«K»"
const password: string = "«W»";
const stripeKey = "«K»"
let api_key: &str = "«K»";
var dbPass = "«W»"
password := "«W»"
var jwtKey = []byte("«K»")
private static final String PASSWORD = "«W»";
#define WIFI_PASSWORD "«W»"
const char* pass = "«P»";
char password[] = "«W»";
os.getenv("DB_PASSWORD", "«W»")
process.env.JWT_SECRET || '«P»'
const secret = process.env.SIGNING ?? "«P»"
ENV.fetch("SMTP_PASSWORD") { "«P»" }
define('DB_PASSWORD', '«W»');
'password' => env('DB_PASSWORD', '«P»'),
ds.setPassword("«W»");
props.put("password", "«W»");
password = SecretStr("«P»")
if password == "«W»":
requests.get(url, auth=("bob", "«P»"))
server.login("bob@corp.test", "«P»")
new NetworkCredential("svc", "«P»")
DriverManager.getConnection(url, "root", "«P»")
mysqli_connect("localhost", "shop", "«P»", "shop")
await page.fill('#password', '«P»')
cy.get('[name=password]').type('«P»')
headers = {"X-Api-Key": "«K»"}
req.Header.Set("X-Auth-Token", "«K»")
jwt.sign(payload, "«P»")
Fernet(b"«K»")
client = Client(api_key="«K»")
CREATE USER app IDENTIFIED BY '«W»';
ALTER USER scott IDENTIFIED BY «P»;
ALTER USER 'a'@'%' IDENTIFIED WITH mysql_native_password BY '«W»';
CREATE ROLE app WITH LOGIN ENCRYPTED PASSWORD '«W»';
CREATE LOGIN app WITH PASSWORD = N'«P»';
SET PASSWORD FOR 'a'@'h' = '«P»';
UPDATE users SET password = crypt('«P»', gen_salt('bf'));
INSERT INTO users (name, password, role) VALUES ('bob', '«P»', 'admin');
db.createUser({user: "app", pwd: "«W»"})
docker login -u bob -p «W»
echo «P» | docker login -u bob --password-stdin
echo '«W»' | sudo -S apt update
echo "root:«W»" | chpasswd
mongosh -u root -p «W» --host db
redis-cli -h cache -a «W» ping
sqlcmd -S db -U sa -P '«P»'
sqlplus scott/«W»@orcl
ldapsearch -x -D cn=admin -w «W»
zip -r -P «W» a.zip docs
htpasswd -bc .htpasswd bob «W»
smbclient //nas/share -U bob%«W»
openssl pkcs12 -export -passout pass:«W»
keytool -list -storepass «W»
net user bob «P» /add
ConvertTo-SecureString "«W»" -AsPlainText -Force
kubectl create secret generic db --from-literal=password=«W»
helm install db --set auth.rootPassword=«P»
gh secret set DEPLOY_TOKEN --body "«K»"
aws configure set aws_secret_access_key «K»
vault login «K»
ngrok config add-authtoken «K»
nmcli dev wifi connect Home password «P»
java -Djavax.net.ssl.keyStorePassword=«W» -jar a.jar
curl -d 'user=bob&password=«P»' localhost
curl -H "PRIVATE-TOKEN: «K»" localhost
Set-Cookie: sessionid=«K»; HttpOnly
the password is “«W»”
the password for the staging database server is «W»
user: admin pass: «P»
here is my api key⏎«K»
Here's the token for the staging cluster, don't commit it:⏎⏎«K»
use «K» as the API key
«P» is the root password
log in as bob with «P»
the creds are bob / «P»
try admin:«P» on the dashboard
I reset the password to «P» this morning
pw is «P»
wifi password - «P»
Don't hardcode the password «W», because it would leak.
| user | password |⏎|---|---|⏎| bob | «W» |
name,password,role⏎bob,«W»,admin
| Password | «P» |
das Passwort lautet «P»
la contraseña es «P»
数据库密码是«P»，别提交
the passphrase is «purple walrus dances tango»
MNEMONIC="«abandon ribbon garlic oyster velvet march tunnel lemon fossil dwarf orbit sketch»"
my seed phrase is «abandon ribbon garlic oyster velvet march tunnel lemon fossil dwarf orbit sketch»
app password: «qzvk wmtr hbxe plnd»
Don't use the pin «4821» for the door
the door code is «73914»
my 2FA code is «492 817»
CVV: «737»
card «4111 1111 1111 1111» was declined
license key: «7KQ2M-X9D4T-B3W8R-H6N1V»
root:«$6$rounds$Zq1wXk2Lm3Np4Rs5Tu6Vw7Xy8Za9Bc0De»:19000:0
Don't hardcode «Tr0ub4dor9x», because it would leak.
"""

ORDINARY = r"""
password: minimum 12 characters
Fix the password: change the validator
use password sha256 hashing
bump Newtonsoft from 12.0.3.1 to 13.0.1.2
set render_pass=shadow
the password field should use argon2id and base64, see RFC9106 and auth.v2.ts
the login page broke in 3f9c2ab, see PROJ-1234
add a password strength meter, and a password manager hint
the token expires after 3600s, so refresh the API key cache
PASSWORD_MIN_LENGTH=12 TOKEN_TTL=86400 SECRET_NAME=prod-db2 API_KEY_HEADER=X-Api-Key
password = getpass("Password: ")
const token = await getToken(user2);
password: z.string().min(8),
password: { type: String, required: true }
errors = {"password": "Password is required"}
if (password.length < 8) throw new Error("too short")
pin react to 18.2.0, and pin the key dependencies
all 214 tests pass: 0 failures
the exit code is 137 and the status code was 404
mkdir -p build/x86_64 && docker run -p 8080:80 app && cargo test -p core2
the primary key is user_id, and the sort key is created_at
the key change is in commit 9fceb02d0ae598e95dc970b74767f19372d61af8
rename Base64ToUtf8Converter, Ec2S3IamRoleV2Provider and getX509CertFromPkcs12
"integrity": "sha512-Zq1wXk2Lm3Np4Rs5Tu6Vw7Xy8Za9Bc0DeFg1Hi2Jk3Lm4No5Pq6Rs7Tu8Vw9Xy0Z=="
the tool call toolu_01Zq1wXk2Lm3Np4Rs5Tu6Vw7 failed
the secret is stored in the vault, and the password is never logged
the bug was identified by Marta, the password is irrelevant
fields = ["password", "username", "token", "expires"]
id,name,password⏎then hash each one
CREATE TABLE users (id int, password varchar(255) NOT NULL, token text)
run docker login -u bob -p $PASSWORD or --password-stdin
the key is idempotency, the secret is caching
"""


def lines(block):
    return [line.replace("⏎", "\n") for line in block.strip("\n").split("\n")]
