"""Cases from the JVM, .NET, Windows and mobile tooling; model-labelled."""

from __future__ import annotations

from casekit import CRLF, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from themed import themed_cases

BARE = {
    "junit": "org.opentest4j.AssertionFailedError: expected: <«vendor»> but was: <null>",
    "clipboard": "PS C:\\src> Get-Clipboard\n«vendor»\nPS C:\\src>",
    "logcat": "04-02 10:14:07.311  4120  4120 D MainActivity: loaded «vendor»",
    "lldb": '(lldb) po value\n▿ Optional<String>\n  - some : "«vendor»"',
}
NAMED = {
    "resource": '<string name="service_token" translatable="false">«vendor»</string>',
    "powershell": "$env:API_TOKEN = '«vendor»'",
    "kotlin": 'private const val API_KEY = "«vendor»"',
}
KEY_FILE = "C:\\certs>type signing.key\n«pem»\n\nC:\\certs>"

SECRET_SHAPES: Shapes = {
    "env": {
        "env-drive": "Name                           Value\n----                           -----\n"
        "AZURE_CLIENT_SECRET            «key»\nCOMPUTERNAME                   BUILD01",
        "batch": '@echo off\nset "SIGN_PASSWORD=«pw»"\ncall build.cmd',
        "setx": 'C:\\>setx NUGET_API_KEY "«key»" /M\n\nSUCCESS: Specified value was saved.',
        "set-variable": '[Environment]::SetEnvironmentVariable("DB_PASSWORD", "«pw»", "User")',
        "java-options": "Picked up JAVA_TOOL_OPTIONS: -Xmx2g -Djavax.net.ssl.keyStorePassword=«pw» "
        "-Dfile.encoding=UTF-8",
        "gradle-project": "ORG_GRADLE_PROJECT_signingPassword=«pw»\nGRADLE_OPTS=-Xmx3g",
        "fastlane": "MATCH_PASSWORD=«pw»\nFASTLANE_SKIP_UPDATE_CHECK=1",
        "user-secrets": "$ dotnet user-secrets list\nSmtp:Port = 587\nSmtp:Password = «pw-symbols»",
    },
    "config": {
        "signing-config": "release {\n    storeFile file('upload.jks')\n    storePassword '«pw»'\n"
        "    keyAlias 'upload'\n}",
        "tomcat-users": '<user username="deployer" password="«pw»" roles="manager-script"/>',
        "connector": '<Connector port="8443" keystoreFile="conf/tls.jks"\n           keystorePass="«pw»" />',
        "hibernate": '<property name="hibernate.connection.password">«pw-symbols|xml»</property>',
        "jaas": "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required "
        'username="orders" password="«pw»";',
        "appsettings": '"Jwt": {\n  "Key": "«key»",\n  "Issuer": "https://‹host›"\n}',
        "machine-key": '<machineKey validationKey="«hex64»" decryptionKey="«hex64»" validation="HMACSHA256" />',
        "plist": "\t<key>ClientSecret</key>\n\t<string>«key»</string>\n\t<key>CFBundleVersion</key>\n"
        "\t<string>4</string>",
        "manifest": '<meta-data\n    android:name="com.northwind.push.APP_SECRET"\n    android:value="«key»" />',
        "unattend": "<AdministratorPassword>\n  <Value>«pw»</Value>\n  <PlainText>true</PlainText>\n"
        "</AdministratorPassword>",
        "registry": '[HKEY_LOCAL_MACHINE\\SOFTWARE\\Winlogon]\n"AutoAdminLogon"="1"\n"DefaultPassword"="«pw»"',
        "publish-profile": '<publishProfile publishMethod="MSDeploy" userName="$shop" userPWD="«key»" />',
        "xcconfig": "// Release.xcconfig\nANALYTICS_SECRET = «key»\nSWIFT_VERSION = 6.0",
    },
    "container": {
        "kestrel": "      - ASPNETCORE_Kestrel__Certificates__Default__Password=«pw»\n"
        "      - ASPNETCORE_HTTP_PORTS=8080",
        "keycloak": "docker run -e KC_BOOTSTRAP_ADMIN_PASSWORD=«pw» keycloak:26 start-dev",
        "spring-json": 'SPRING_APPLICATION_JSON: \'{"spring":{"rabbitmq":{"password":"«pw»"}}}\'',
        "entrypoint": 'ENTRYPOINT ["java", "-Djasypt.encryptor.password=«pw»", "-jar", "/app.jar"]',
        "app-settings": '{\n  "name": "Payments__ApiSecret",\n  "slotSetting": false,\n  "value": "«key»"\n}',
        "jenkins-agent": "docker run jenkins/inbound-agent -url http://‹host›:8080 -secret «hex64» -name win1",
        "jib": "jib.to.auth.username=‹user›\njib.to.auth.password=«pw»",
    },
    "http": {
        "okhttp": "I/okhttp.OkHttpClient: Authorization: Bearer «key»\nI/okhttp.OkHttpClient: --> END GET",
        "wire": 'DEBUG org.apache.http.wire - http-outgoing-0 >> "X-Auth-Token: «key»[\\r][\\n]"',
        "mock-mvc": '          Headers = [Content-Type:"application/json", Authorization:"Bearer «key»"]',
        "apim": "Ocp-Apim-Subscription-Key: «hex32»\nOcp-Apim-Subscription-Region: westeurope",
        "session": "Cookie: JSESSIONID=«hex32»\nConnection: Keep-Alive",
        "function-key": "Invoke url: https://nw-orders.azurewebsites.net/api/sync?code=«bytes32|url»",
        "soap": '<wsse:UsernameToken><wsse:Password Type="PasswordText">«pw»</wsse:Password></wsse:UsernameToken>',
        "rest-method": 'Invoke-RestMethod $uri -Headers @{ "X-ApiKey" = "«key»" } -Method Post',
    },
    "connection": {
        "sqlserver": "jdbc:sqlserver://‹host›:1433;databaseName=erp;user=app;password=«pw»;encrypt=true",
        "oracle-thin": "url=jdbc:oracle:thin:billing/«pw»@‹host›:1521:ERP",
        "service-bus": "Endpoint=sb://nw.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=«bytes32»",
        "redis": '"Cache": "nw.redis.cache.windows.net:6380,password=«bytes32»,ssl=True,abortConnect=False"',
        "entity": 'connectionString="provider connection string=&quot;user id=app;password=«pw»;App=EF&quot;"',
        "eureka": "      defaultZone: http://eureka:«pw»@‹host›:8761/eureka/",
        "camel": 'from("sftp://‹host›/inbox?username=edi&password=⟦RAW(⟧«pw»⟦)⟧&delete=true")',
        "app-config": "Endpoint=https://nw.azconfig.io;Id=⟦‹a12›⟧;Secret=«bytes32»",
    },
    "command-line": {
        "keytool": "keytool -list -v -keystore release.jks -storepass «pw» -alias upload",
        "apksigner": "apksigner sign --ks release.jks --ks-pass ⟦pass:⟧«pw» app.apk",
        "signtool": "signtool sign /f codesign.pfx /p «pw» /fd SHA256 Setup.exe",
        "net-use": "net use Z: \\\\files01\\builds /user:NW\\svc_build «pw» /persistent:no",
        "nuget-push": "dotnet nuget push Nw.Core.1.4.0.nupkg -k «uuid» -s https://‹host›/v3/index.json",
        "msbuild": "msbuild Shop.sln /p:DeployOnBuild=true /p:Password=«pw» /m",
        "keychain": "security unlock-keychain -p «pw» build.keychain",
        "sonar": "[INFO] mvn -B verify sonar:sonar -Dsonar.token=«hex40» -DskipTests",
    },
    "dotfile": {
        "gradle": "org.gradle.caching=true\ngpr.user=‹user›\ngradle.publish.secret=«key»",
        "maven": "<server>\n  <id>gpg.passphrase</id>\n  <passphrase>«pw-symbols|xml»</passphrase>\n</server>",
        "sbt": 'credentials += Credentials("Sonatype Nexus Repository Manager", "‹host›", "deploy", "«pw»")',
        "lein": '{#"https://repo.clojars.org" {:username "‹user›" :password "«key»"}}',
        "wlan": "    Authentication         : WPA2-Personal\n    Security key           : Present\n"
        "    Key Content            : «pw»",
    },
    "source": {
        "driver-manager": 'Connection c = DriverManager.getConnection(URL, "billing", "«pw»");',
        "setter": 'dataSource.setUsername("app");\ndataSource.setPassword("«pw»");',
        "char-array": 'keyStore.load(in, "«pw»".toCharArray());',
        "value-default": '@Value("${jwt.secret:«key»}")\nprivate String jwtSecret;',
        "network-credential": 'smtp.Credentials = new NetworkCredential("alerts@example.com", "«pw»");',
        "property": 'public string ClientSecret { get; set; } = @"«key»";',
        "secure-string": '$secure = ConvertTo-SecureString "«pw»" -AsPlainText -Force',
        "objective-c": 'static NSString *const kAppSecret = @"«key»";',
        "visual-basic": 'Private Const DbPassword As String = "«pw»"',
        "build-config": 'buildConfigField("String", "API_SECRET", "\\"«key»\\"")',
    },
    "log": {
        "spring-security": "Using generated security password: «uuid»\n\n"
        "This generated password is for development use only.",
        "jenkins": "Please use the following password to proceed to installation:\n\n«hex32»\n\n"
        "This may also be found at:",
        "record": "DEBUG c.n.AuthService - LoginRequest[username=‹user›, password=«pw», remember=false]",
        "csharp-record": "dbug: Shop.Mail[0]\n      SmtpOptions { Host = ‹host›, Password = «pw», Port = 587 }",
        "format-list": "DisplayName : deploy\nSecretText  : «key»\nEndDateTime : 4/2/2027 10:00:00 AM",
        "actuator": '"spring.mail.password": {\n  "value": "«pw»",\n  "origin": "class path resource"\n}',
        "reg-query": "HKEY_CURRENT_USER\\Software\\Northwind\n    ApiToken    REG_SZ    «key»",
    },
    "password-style": {
        "short": "keyAlias=upload\nkeyPassword=«pw-short»",
        "words": "server:\n  ssl:\n    key-store-password: «pw-words»",
        "spaces": 'val backupPassphrase: String = "«pw-spaces»"',
        "symbols": "CREATE LOGIN [erp] WITH PASSWORD = N'«pw-symbols»', CHECK_POLICY = OFF;",
    },
    "non-ascii": {
        "properties": "mail.password=«pw-non-ascii|json»\nmail.from=info@example.com",
        "xml": "<!-- Учётная запись службы -->\n<ServicePassword>«pw-non-ascii»</ServicePassword>",
        "dart": "const String password = '«pw-non-ascii»'; // contraseña de producción",
        "log": "情報: 認証に失敗しました（«token»）",
    },
    "password-hash": {
        "spring": "spring.security.user.password=⟦{bcrypt}⟧«bcrypt»",
        "jenkins": "<passwordHash>⟦#jbcrypt:⟧«bcrypt»</passwordHash>",
        "flyway": "INSERT INTO app_user (login, password_hash) VALUES ('admin', '«bcrypt»');",
        "identity": 'new AppUser { UserName = "admin", PasswordHash = "⟦AQAAAAIAAYagAAAAE⟧«bytes32»" }',
    },
    "ansi": {
        "maven": "[\x1b[1;36mDEBUG\x1b[m]   (f) password = «pw»\n[\x1b[1;36mDEBUG\x1b[m]   (f) skip = false",
        "powershell": "\x1b[32;1mUserName : \x1b[0msvc_sql\n\x1b[32;1mPassword : \x1b[0m«pw»",
        "fastlane": "[10:14:07]: \x1b[36m$ upload --api_token «key» --quiet\x1b[0m",
        "select-string": 'Program.cs:12:var c = Open("«token|colour-start»");',
    },
    "base64": {
        "azure-devops": 'git -c http.extraheader="AUTHORIZATION: basic ⟪:«key»⟫" fetch --tags',
        "convert": 'var raw = Convert.FromBase64String("⟪«token»⟫");',
        "dart-defines": "DART_DEFINES=⟪FLAVOR=prod⟫,⟪API_KEY=«token»⟫",
        "app-store": "APP_STORE_CONNECT_KEY_CONTENT=⟪«pkcs8»⟫",
    },
    "private-key": {
        "text-block": 'String pem = """\n    «pem»\n    """;',
        "jenkins": "<privateKeySource>\n  <privateKey>«openssh»</privateKey>\n</privateKeySource>",
        "here-string": "$pem = @'\n«rsa»\n'@",
        "bag": "Bag Attributes\n    friendlyName: upload\nKey Attributes: <No Attributes>\n«pkcs8»",
    },
    "private-key-cut": {
        "total-count": "PS> Get-Content .\\id_rsa -TotalCount 8\n«rsa|head»\nPS>",
        "more": "«pkcs8|head»\n-- More (31%) --",
        "last": "PS> gc tls.key | select -Last 8\n«pem|tail»\nPS>",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "gradle-cache": "~/.gradle/caches/modules-2/files-2.1/io.jsonwebtoken/jjwt-api/0.12.6/‹h40›/jjwt-api.jar",
        "build-cache": "Build cache key for task ':auth:compileKotlin' is ‹h32›",
        "file-hash": "Algorithm  Hash  Path\nSHA256     ‹H64›  C:\\dist\\Setup.exe",
        "thumbprint": "Thumbprint    : ‹H40›\nHasPrivateKey : True",
        "jar-manifest": "Name: com/nw/auth/PasswordEncoder.class\nSHA-256-Digest: ‹sha256-base64›",
        "room": "db.execSQL(\"INSERT INTO room_master_table (id,identity_hash) VALUES(42, '‹h32›')\");",
        "identity": '  1) ‹H40› "Apple Distribution: Northwind (‹U10›)"\n     1 valid identities found',
        "wrapper": "distributionSha256Sum=‹h64›",
    },
    "benign-lockfile": {
        "gradle": "org.springframework.security:spring-security-crypto:6.4.2=runtimeClasspath",
        "catalog": 'androidx-credentials = "1.3.0"\nsecrets = "2.0.1"\n'
        'jsonwebtoken = { module = "io.jsonwebtoken:jjwt" }',
        "nuget": '"Microsoft.IdentityModel.Tokens": {\n  "resolved": "8.3.0",\n  "contentHash": "‹sha512-base64›"\n}',
        "pods": "SPEC CHECKSUMS:\n  FirebaseAuth: ‹h40›\n  KeychainAccess: ‹h40›",
        "swift": '"identity" : "jwt-kit",\n"state" : {\n  "revision" : "‹h40›"\n}',
    },
    "benign-id": {
        "assembly": "System.Security, Version=4.0.0.0, Culture=neutral, PublicKeyToken=‹h16›",
        "binding": '<assemblyIdentity name="Newtonsoft.Json" publicKeyToken="‹h16›" culture="neutral" />',
        "user-secrets": "<UserSecretsId>‹uuid›</UserSecretsId>",
        "pbxproj": "‹H24› /* TokenStore.swift in Sources */ = {isa = PBXBuildFile; fileRef = ‹H24›; };",
        "serial": "private static final long serialVersionUID = -‹d18›L;",
        "window-token": "ActivityRecord{‹h7› u0 com.nw/.Main} token=android.os.BinderProxy@‹h7›",
        "credentials-id": "git credentialsId: '‹uuid›', url: 'https://‹host›/erp.git'",
        "wix": '<Component Id="Auth" Guid="{‹uuid›}" KeyPath="yes">',
    },
    "benign-pagination": {
        "graph": '"@odata.nextLink": "https://graph.microsoft.com/v1.0/users?$skiptoken=‹u60›"',
        "devops": "x-ms-continuationtoken: ‹cursor›",
        "to-string": "ListResponse(items=[], nextPageToken=‹u32›)",
    },
    "benign-public": {
        "pin": '<pin-set>\n  <pin digest="SHA-256">‹sha256-base64›</pin>\n</pin-set>',
        "internals": '[assembly: InternalsVisibleTo("Nw.Tests, PublicKey=00240000048000009400‹h200›")]',
        "sparkle": "<key>SUPublicEDKey</key>\n<string>‹sha256-base64›</string>",
        "saml": "<ds:KeyInfo><ds:X509Data><ds:X509Certificate>MIID‹b400›</ds:X509Certificate></ds:X509Data>",
        "trusted-key": '<trusted-key id="‹H40›" group="org.jetbrains"/>',
        "realm": '{"realm":"shop","public_key":"MIIBIjANBgkq‹b380›","tokens-not-before":0}',
        "keytool": "Entry type: PrivateKeyEntry\nCertificate[1]:\n‹certificate›",
    },
    "benign-base64": {
        "resx": '<data name="Key.Image" mimetype="application/x-microsoft.net.object.bytearray.base64">\n'
        "  <value>‹png›</value>",
        "code-resources": "<key>Info.plist</key>\n<data>\n‹sha1-base64›\n</data>",
        "row-version": '{"orderId": 12, "rowVersion": "AAAAAAAA‹b3›="}',
    },
    "benign-setting": {
        "android-input": 'android:hint="@string/password"\nandroid:inputType="textPassword"\n'
        'app:passwordToggleEnabled="true"',
        "keystore": "server.ssl.key-store=classpath:keystore.p12\njwt.private-key=classpath:certs/app.key",
        "trusted": "Server=(localdb)\\mssqllocaldb;Database=Shop;Trusted_Connection=True;Persist Security Info=False",
        "net-user": "Password last set            4/2/2026 9:14:02 AM\nPassword expires             Never\n"
        "Password required            Yes",
        "ad-user": "PasswordExpired      : False\nPasswordLastSet      : 3/1/2026 8:00:00 AM\npwdLastSet : 1341‹d14›",
        "kafka": "\tssl.key.password = null\n\tkey.serializer = class org.apache.kafka.StringSerializer",
        "oauth-client": "client-authentication-method: client_secret_basic\n"
        "authorization-grant-type: client_credentials",
        "secedit": "MinimumPasswordAge = 1\nClearTextPassword = 0\nPasswordComplexity = 1",
        "entitlements": "<key>keychain-access-groups</key>\n<string>$(AppIdentifierPrefix)com.nw.shop</string>",
        "credential-helper": "credential.helper=manager\ncredential.https://dev.azure.com.usehttppath=true",
        "wcf": '<message clientCredentialType="UserName" establishSecurityContext="false" />',
        "bean": '<property name="passwordEncoder" ref="bcryptPasswordEncoder"/>',
        "preference": 'val ACCESS_TOKEN = stringPreferencesKey("access_token")',
    },
    "benign-reference": {
        "maven": "<password>${env.NEXUS_PASSWORD}</password>",
        "filtering": "spring.datasource.password=@db.password@",
        "pipeline": "  inputs:\n    apksignerKeystorePassword: '$(keystorePassword)'",
        "cmd": "signtool sign /f cert.pfx /p %PFX_PASSWORD% app.exe",
        "powershell": "Connect-Server -Password $securePassword -Token $env:SYSTEM_ACCESSTOKEN",
        "key-vault": '"DbPassword": "@Microsoft.KeyVault(VaultName=nw-prod;SecretName=db-password)"',
        "arm": '"administratorLoginPassword": "[parameters(\'sqlAdminPassword\')]"',
        "gradle": "storePassword keystoreProperties['storePassword']\n"
        'keyPassword = findProperty("KEY_PW") as String?',
        "jenkins": "withCredentials([usernamePassword(credentialsId: 'nexus', passwordVariable: 'NEXUS_PASS')]) {",
        "octopus": '<add key="ApiKey" value="#{Payments.ApiKey}" />',
        "notarytool": 'xcrun altool --upload-app --password "@keychain:AC_PASSWORD"',
    },
    "benign-placeholder": {
        "spring": "UsernamePasswordAuthenticationToken [Principal=ops, Credentials=[PROTECTED], Authenticated=true]",
        "hikari": "HikariConfig - password........................<masked>",
        "kafka": "\tsasl.jaas.config = [hidden]\n\tssl.keystore.password = [hidden]",
        "azure-portal": "Server=tcp:nw.database.windows.net,1433;User ID=app;Password={your_password};",
        "secure-string": "UserName : svc_sql\nPassword : System.Security.SecureString",
        "okhttp": "Authorization: ██\n--> END POST",
        "xcode": 'let apiKey = "<#API Key#>"',
        "tomcat": '<user username="admin" password="<must-be-changed>" roles="manager-gui"/>',
        "local-properties": "MAPS_API_KEY=YOUR_MAPS_API_KEY",
    },
    "benign-source": {
        "cancellation": "public async Task RunAsync(CancellationToken token = default) => await Go(token: token);",
        "source-token": 'var token = _cts.Token;\nJToken secret = json.SelectToken("$.secret");',
        "annotation": '[DataType(DataType.Password)]\n[Display(Name = "Current password")]\n'
        "public string Password { get; set; }",
        "configuration": 'options.ClientSecret = builder.Configuration["Authentication:Google:ClientSecret"];',
        "interpolated": 'var cs = $"Host={host};Username={user};Password={password}";',
        "xaml": '<PasswordBox Password="{Binding Password, Mode=TwoWay}" PasswordChar="*" />',
        "razor": '<input asp-for="Input.Password" />\n<InputText @bind-Value="Model.Password" type="password" />',
        "ef": 'PasswordHash = table.Column<string>(type: "nvarchar(max)", nullable: true),',
        "jpa": '@Column(name = "api_secret", nullable = false)\nprivate String apiSecret;',
        "to-string": 'return "User{name=" + name + ", password=" + MASK + "}";',
        "key-spec": 'SecretKey secret = new SecretKeySpec(bytes, "HmacSHA256");',
        "config-name": 'public static final String SSL_KEY_PASSWORD_CONFIG = "ssl.key.password";',
        "extra": 'const val EXTRA_TOKEN = "com.northwind.shop.extra.TOKEN"',
        "mybatis": '<update id="reset">UPDATE users SET password = #{password,jdbcType=VARCHAR}</update>',
        "compose": 'var password by rememberSaveable { mutableStateOf("") }',
        "retrofit": 'suspend fun me(@Header("Authorization") token: String, @Query("api_key") apiKey: String): User',
        "scala": "case class Login(password: Secret[String], token: Option[BearerToken] = None)",
        "coding-keys": 'case accessToken = "access_token"\ncase clientSecret = "client_secret"',
        "keychain": "kSecClass as String: kSecClassGenericPassword,\nkSecValueData as String: passwordData",
        "objective-c": "static dispatch_once_t onceToken;\n[self loginWithUser:user password:password token:nil];",
        "dart": "final token = await storage.read(key: 'refresh_token');\npassword: _passwordController.text,",
        "win32": "HANDLE hToken = INVALID_HANDLE_VALUE;\nLPCWSTR lpszPassword = NULL;",
        "param": "param([Parameter(Mandatory)][SecureString]$Password)\n$Credential = Get-Credential",
        "for-loop": 'for /f "tokens=2 delims==" %%a in (version.txt) do set VER=%%a',
        "r-class": "public static final int password_toggle = 0x7f0a‹h4›;",
    },
    "benign-prose": {
        "keytool": "keytool error: java.io.IOException: keystore password was incorrect",
        "stack": "BadCredentialsException: Bad credentials\n"
        "\tat com.nw.auth.TokenFilter.doFilter(TokenFilter.java:‹d2›)",
        "strings-xml": '<string name="prompt_password">Password</string>\n'
        '<string name="bad_token">Link expired</string>',
        "localizable": '"login.password" = "Mot de passe";\n"login.token.expired" = "Session expirée";',
        "messages": "error.password.mismatch=Passwords do not match\nlabel.password=Passwort",
        "xml-doc": '/// <param name="password">The password to verify.</param>',
        "javadoc": " * @param secret the shared secret, never {@code null}\n * @return token signed with {@link #key}",
        "idx": "IDX10223: Lifetime validation failed. token: '[PII of type 'JsonWebToken' is hidden.]'",
        "gradle": "> Task :app:validateSigningRelease UP-TO-DATE\nPasswordPolicyTest > rejectsShortPassword() PASSED",
        "whoami": "SeCreateTokenPrivilege        Create a token object          Disabled",
    },
}

WRAPPED = (
    "<mail>\n  <smtpPassword>«pw»</smtpPassword>\n</mail>",
    "quarkus.oidc.credentials.secret=«key»\nquarkus.http.port=8081",
    "Host=‹host›;Username=erp;Password=«pw»;Pooling=true",
    "Output:\n«token»\nBUILD SUCCESSFUL",
    "Exported:\n«pem»\nExit code 0",
)
WRAPPED_BENIGN = (
    "this.password = builder.password;\nToken token = lexer.nextToken();",
    "<password>${db.password}</password>\n<id>‹uuid›</id>",
    "‹pgp-signature›",
)
WRAPPERS = {
    "line-prefix": {
        "maven": gutter(lambda n: "[INFO] "),
        "findstr": gutter(lambda n: f"C:\\src\\shop\\notes.txt:{n}:"),
        "logcat": gutter(lambda n: "I/flutter ( 4120): "),
    },
    "escaped": {
        "serilog": escaped(json_escape, '{"@t":"2026-04-02T10:14:07Z","@m":"', '","@l":"Debug"}'),
        "deep-link": escaped(url_escape, "shop://share?text=", "&source=app"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("jvm-dotnet", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN), KEY_FILE)
