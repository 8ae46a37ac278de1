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
mongodb+srv://svc:«Zx%409kLm2»@cluster0.ab12c.mongodb.net/test
amqp://guest:«rabbitfoot»@mq:5672/
SMTP_PASS = «abcd efgh ijkl mnop»
password = «correct horse battery staple»
password: «Correct Horse Battery 9»
db_password: "«it's a s3cret»"
"password":"«p\"a55w0rd!»"
password='«pa$$word»'
MYSQL_PWD=«$ecret99» mysql shop
PASSWORD=«!Qaz2wsx»
password: «12345678»
password: «admin»
POSTGRES_PASSWORD: «postgres»
REDIS_PASSWORD=«redis123»
GF_SECURITY_ADMIN_PASSWORD: «grafana»
ADMIN_PASS: «changeme»
MINIO_SECRET_KEY: «minioadmin»
JWT_SECRET: «my super secret phrase»
JWT_SECRET=«dont-tell-anyone»
app.secret_key = '«dev-key-do-not-share»'
app.use(session({ secret: '«keyboard cat»' }))
ENCRYPTION_IV=«8f3a9c1d2b7e4f60»
HASH_SALT=«Nq7wPz»
https://x.test/cb?code=«4f8Kq2Lm9Zx7»&state=1
otpauth://totp/Acme:bob?secret=«JBSWY3DPEHPK3PXP»&issuer=Acme
my totp seed is «JBSWY3DPEHPK3PXP»
pyotp.TOTP("«JBSWY3DPEHPK3PXP»")
kubeadm join 10.0.0.1:6443 --token «abcdef.0123456789abcdef»
az login --service-principal -u app -p «Qx7~mK2.pL9_vB4-nR8» --tenant t
gpg --batch --passphrase «moonlight» -d f.gpg
mysqladmin -u root password '«N3wRoot!»'
mysqldump -uroot -p«S3cr3t!» shop
psql "host=db user=app password=«tigerlily» dbname=shop"
wget --ftp-user=bob --ftp-password=«tigerlily» x
lftp -u bob,«tigerlily9» ftp.corp.test
net use Z: \\nas\share /user:corp\bob «Winter#24»
xfreerdp /u:bob /p:«Winter24x» /v:host
mount -t cifs //nas/s /mnt -o username=bob,password=«tigerlily»,vers=3.0
useradd -p «Winter24x» bob
cypher-shell -u neo4j -p «graphpass»
unzip -P «tigerlily» a.zip
curl -u bob@corp.test:«tigerlily» https://x.test
twine upload -u __token__ -p «hunter2hunter2» dist/*
heroku config:set MAILER_PW=«tigerlily»
vault kv put secret/db password=«tigerlily»
aws ssm put-parameter --name /prod/db/password --value "«tigerlily»" --type SecureString
az keyvault secret set --vault-name v --name DbPassword --value «Tiger#Lily7»
aws secretsmanager create-secret --name db --secret-string '«tigerlily7»'
dotnet user-secrets set "Db:Password" "«tigerlily»"
npm config set //registry.x/:_password «dGlnZXJsaWx5»
127.0.0.1:6379> AUTH «tigerlily7»
CONFIG SET requirepass "«tigerlily»"
ACL SETUSER app on >«tigerlily7» ~* +@all
GRANT ALL ON db.* TO 'a'@'%' IDENTIFIED BY '«tiger lily»';
ALTER USER postgres WITH PASSWORD '«tiger lily»';
ALTER USER bob PASSWORD '«tigerlily»'
alter user scott identified by «tiger»;
create user bob identified by "«tigerlily»";
CREATE MASTER KEY ENCRYPTION BY PASSWORD = '«tigerlily»';
SELECT AES_ENCRYPT(card, '«tigerlily7»') FROM t;
PRAGMA key = '«tigerlily»';
OPTIONS (user 'bob', password '«tigerlily»');
EXEC sp_addlogin 'bob', '«Tiger#Lily7»';
UPDATE users SET pass=MD5('«tigerlily»') WHERE id=1;
bcrypt.hash('«tigerlily7»', 10)
User.objects.create_superuser('admin', 'a@b.co', '«tigerlily»')
user.set_password('«tigerlily»')
HTTPBasicAuth('bob', '«tigerlily»')
req.SetBasicAuth("bob", "«tigerlily»")
smtp.PlainAuth("", "bob", "«tigerlily»", host)
ftp.login("bob", "«tigerlily»")
new PDO($dsn, 'root', '«tigerlily»');
WiFi.begin("HomeNet", "«tigerlily7»");
.password("{noop}«tigerlily»")
password_field.send_keys("«tigerlily7»")
await page.getByLabel('Password').fill('«tigerlily»');
hmac.new(b"«tigerlily7»", msg)
val apiKey: String? = "«k9f2m4x7q1»"
Dim pwd As String = "«tigerlily»"
my $passwd = q{«tigerlily7»};
(def db-password "«tigerlily»")
:password "«tigerlily»"
@password "«tigerlily»"
storePassword '«tigerlily»'
NSString *kSecret = @"«tigerlily7»";
password = (⏎    "«tigerlily»"⏎)
API_KEYS = ["«k9f2m4x7q1z8w3»", "x"]
USERS = {"alice": "«Wonder1and!»"}
creds = ("bob", "«tigerlily»")
credentials: bob:«tigerlily»
basic_auth: bob:«tigerlily»
BASIC_AUTH=admin:«tigerlily»
NEO4J_AUTH=neo4j/«tigerlily»
sasl.jaas.config=... required username="a" password="«tigerlily»";
rootpw «tigerlily»
bindpw «tigerlily»
auth_pass «tiger123»
stats auth admin:«tigerlily»
enable secret «Cisc0pass»
tacacs-server key «Tacacs99»
 : PSK "«tigerlily»"
AuthPass=«tigerlily»
[smtp.corp.test]:587 bob@corp.test:«tigerlily»
<input type="password" name="p" value="«tigerlily»">
<string name="maps_key">«k9f2m4x7q1z8w3e5»</string>
<meta-data android:name="com.x.API_KEY"⏎    android:value="«k9f2m4x7q1z8w3e5»"/>
<password>⏎  «tigerlily»⏎</password>
password: !secret-text «Tiger#Lily7»
password: &pw «tigerlily7»
password: «tigerlily» # prod
data:⏎  db-pass: «dGlnZXJsaWx5»
Cookie: «session=abc123def456ghi»
Authorization: Token «9944b09199c62bcf»
Ocp-Apim-Subscription-Key: «7c1e9b3d5f2a4c6e»
Enter password: «tigerlily»
[sudo] password for bob: «tigerlily»
Username: bob⏎Password: «Tiger Lily 77»
u: bob p: «Tigerlily77»
login is bob, pass is «tigerlily»
the root pw on that box is «tigerlily», don't share it
Use "«tigerlily»" as the password
use «tigerlily» for the password
ssh in as deploy, password «tigerlily», then restart
The admin password got changed from «Oldpass1» to something else
my password's «tigerlily»
the password we agreed on yesterday in the meeting was «tigerlily»
the password (for now) is «tigerlily»
Password for the VPN → «tigerlily»
the secret is «bluewhale42»
the shared secret is "«open sesame now»"
the key is «k9f2m4x7q1z8»
it unlocks with «Tigerlily77»
the wifi is HomeNet / «tigerlily77»
my PIN number is «4821»
the PIN for the test card is «0000»
the security answer is «Fluffy»
SSN «078-05-1120»
the test account is qa@corp.test / «tigerlily»
you can sign in with bob and «Tigerlily77»
temporary password «TigerLily» expires today
Le mot de passe est «tigerlily7»
a senha do banco é «tigerlily»
пароль от базы: «tigerlily7»
DBのパスワードは「«tigerlily»」です
비밀번호는 «tigerlily7» 입니다
here's my .env:⏎⏎MAIL_USERNAME=bob⏎MAIL_PASSWORD="«Kj8$mN2p»"⏎MAIL_PORT=587
KEYCLOAK_ADMIN_PASSWORD=«Adm1n-kc-2025»
ELASTIC_PASSWORD: ${ES_PW:-«elastic-dev-99»}
  "ConnectionStrings": {"Default": "Server=x;User Id=sa;Password=«My Str0ng Pass!»;"}
resource "aws_db_instance" "d" {⏎  master_password = "«plum-orbit-canyon»"⏎}
admin_password      = "«Zebra.Crossing.88»"
client_secret: «aB3~xY9.kL2-mN8_pQ5»
  bind_credentials: "«orangeMonkey»"
vault_db_pass: «orange_monkey_7»
{ key: 'STRIPE_WEBHOOK', value: '«8sK2mQ9xLp4Wn7Rt»' }
stringData:⏎  username: app⏎  password: |⏎    «quietRiver88»
auth:⏎  user: bob⏎  pass: «quietriver»
transport = { auth: { user: 'a', pass: '«monkey»' } }
SECRET = b'«\x9a\x1f\xc3k\x88Qz\x01»'
token = '«a1b2c3d4»'
TOKEN="«mytoken123»"
authToken = `«zq81-kd93-ms02»`
static const char *AUTH_CODE = "«9X2K7M»";
public const string ClientSecret = @"«Gq7!pLm2»";
$db['pass'] = '«banana»';
$cfg['blowfish_secret'] = '«qtdRoGmbc9{8IZr323xYcSN]0s)r$9b_JUnb{~Xz»';
config.secret_token = "«e3b0c44298fc1c14»"
Rails.application.credentials.api_key || "«fallback-key-8812»"
let password = String::from("«banana-split»");
Password: aws.String("«Banana42x»"),
.withPassword("«banana»")
.basicAuth("ci", "«banana77»")
redis.Redis(host='h', password='«banana»')
psycopg2.connect("dbname=a user=b password=«banana»")
create_engine("mysql+pymysql://root:«ban#ana»@localhost/db")
sequelize = new Sequelize('db', 'bob', '«Banana42»', {host})
amqp.connect('amqp://a:«banana»@h')
expect(login('bob', '«Banana42»')).toBe(true)
user, password = "bob", "«Banana42»"
btoa('bob:«Banana42»')
CREATE USER bob WITH PASSWORD = '«b@nana»';
CHANGE MASTER TO MASTER_USER='r', MASTER_PASSWORD='«banana»';
CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY='u', SECRET='«Banana42!»';
CONNECT bob/«Banana42»@prod
SELECT * FROM users WHERE name='a' AND passwd='«banana»';
ALTER ROLE bob WITH ENCRYPTED PASSWORD $$«Banana42»$$;
pg_dump --dbname=postgresql://a:«banana»@h/db
docker run -e MYSQL_ROOT_PASSWORD=«banana» -e X=1 mysql
docker build --build-arg GH_PAT=«8sK2mQ9xLp4Wn7Rt» .
openssl enc -aes-256-cbc -k «banana» -in a
openssl genrsa -aes256 -passout pass:«banana» 2048
ssh-keygen -t ed25519 -N "«banana split»"
security add-generic-password -a bob -s svc -w «Banana42»
consul agent -encrypt=«pUqJrVyVRj5jsiYEkM/tFQ==»
tailscale up --authkey «k8Jd92mSxQp0Lw3Z»
gitlab-runner register --registration-token «k8Jd92mSx-Qp0Lw3Z»
terraform apply -var 'db_password=«banana»'
ansible-playbook x.yml -e "ansible_password=«banana»"
./gradlew publish -PossrhPassword=«banana»
mc alias set s3 https://s3.x.test AKID «k8Jd92mSxQp0Lw3Z»
passwd bob <<< «Banana42»
New-LocalUser -Name bob -Password (ConvertTo-SecureString '«Banana42»' -AsPlainText)
cmdkey /add:srv /user:bob /pass:«Banana42»
curl -H "X-Vault-Token: «s.k8Jd92mSxQp0Lw3Z»" x
curl --oauth2-bearer «k8Jd92mSxQp0Lw3Z» x
curl -d '{\"username\":\"a\",\"password\":\"«banana»\"}' x
GET /login?user=a&pwd=«banana» HTTP/1.1
2026-03-01 WARN login failed user=bob password=«banana» ip=local
Access denied for user 'a' (tried «Banana42» as the pw)
btw the db password is «banana», and the user is app
I set it to «Banana42!» for now
the passcode's «839201»
Staging login: qa / «Qa-Staging-2025»
password for both accounts: «banana»
the password, if you need it, is «Banana42»
new pw: «banana»
the passphrase for my ssh key is «blue horses run fast»
my github token «8sK2mQ9xLp4Wn7Rt» doesn't work
API key (sandbox) – «sandbox_8sk2mq9xlp4w»
the admin's password was «letmein» until today
sudo password = «banana»
- **Password**: `«banana»`
- API Secret: `«8sk2-mq9x-lp4w»`
Their FTP details: host ftp.x.test, user acme, pass «Acme2020»
OTP was «839201»
the voicemail pin is «8392»
the master password is «Tr0ub4dor&3»
root pass is «toor»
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
def login_cram_md5(self, user, password): return b64encode(password.encode())
curl -u sam -w "%{http_code}" localhost
All tests pass: `bun test`, in internal/auth and internal/gitproto
see Figure12, Windows11 and Python311
the key is idempotency, the secret is caching
"""


def lines(block):
    return [line.replace("⏎", "\n") for line in block.strip("\n").split("\n")]
