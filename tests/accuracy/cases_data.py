"""Cases from Python, data and ML tooling, and databases; model-labelled."""

from __future__ import annotations

from casekit import CRLF, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from themed import themed_cases

BARE = {
    "ipython": "In [4]: value\nOut[4]: '«vendor»'",
    "key-error": "    return cache[name]\nKeyError: '«vendor»'",
    "csv": "id,owner,note\n17,etl,«vendor»\n18,bi,none",
    "row": "[(3, 'ingest', b'«vendor»', None)]",
}
NAMED = {
    "environ": 'os.environ["PROVIDER_API_KEY"] = "«vendor»"',
    "magic": "%env ACCESS_TOKEN=«vendor»\n%load_ext autoreload",
    "dataclass": "ClientConfig(auth='«vendor»', max_retries=2)",
}
KEY_FILE = ">>> print(Path('warehouse.p8').read_text())\n«pem»\n\n>>> exit()"

SECRET_SHAPES: Shapes = {
    "env": {
        "environ-repr": "environ({'HOME': '/home/app', 'MLFLOW_TRACKING_PASSWORD': '«pw»', 'LANG': 'C.UTF-8'})",
        "airflow": "AIRFLOW__CORE__EXECUTOR=LocalExecutor\nAIRFLOW__CORE__FERNET_KEY=«bytes32»",
        "conda-vars": "$ conda env config vars list\nSNOWSQL_PWD = «pw»\nOMP_NUM_THREADS = 4",
        "uv-index": "UV_INDEX_INTERNAL_USERNAME=‹user›\nUV_INDEX_INTERNAL_PASSWORD=«pw»",
        "poetry": "export POETRY_PYPI_TOKEN_PYPI=«key»\npoetry publish --build",
        "kaggle": "env: KAGGLE_USERNAME=‹user›\nenv: KAGGLE_KEY=«hex32»",
        "tox": "[testenv]\nsetenv =\n    PYTHONHASHSEED = 0\n    ORACLE_PWD = «pw»",
        "azure-openai": "AZURE_OPENAI_KEY=«hex32»\nAZURE_OPENAI_DEPLOYMENT=chat",
    },
    "config": {
        "dbt": "    dev:\n      type: redshift\n      user: ‹user›\n      pass: «pw»\n      threads: 4",
        "django": "DATABASES = {\n    'default': {\n        'PASSWORD': '«pw-symbols»',\n        'PORT': '',\n    }\n}",
        "streamlit": '[connections.warehouse]\naccount = "nw-‹l6›"\npassword = "«pw»"\nrole = "ANALYST"',
        "spark": "spark.executor.memory            8g\nspark.hadoop.fs.s3a.secret.key   «aws-secret»",
        "hive-site": "<property>\n  <name>javax.jdo.option.ConnectionPassword</name>\n"
        "  <value>«pw»</value>\n</property>",
        "pgbouncer": '$ cat userlist.txt\n"‹user›" "«pw»"',
        "clickhouse": "<etl>\n    <password_sha256_hex>«hex64»</password_sha256_hex>\n    <quota>default</quota>\n"
        "</etl>",
        "odbc": "[warehouse]\nDriver   = PostgreSQL Unicode\nUID      = ‹user›\nPWD      = «pw»",
        "clearml": 'api {\n    credentials {"access_key": "⟦‹U20›⟧", "secret_key": "«key»"}\n}',
        "dvc": "['remote \"store\"']\n    url = s3://nw-data/dvc\n    secret_access_key = «aws-secret»",
        "debezium": '"database.hostname": "‹host›",\n"database.password": "«pw»",\n"topic.prefix": "cdc"',
        "jupyter": "c.ServerApp.open_browser = False\nc.IdentityProvider.token = '«hex40»'",
        "sentinel": "sentinel monitor main 10.0.3.7 6379 2\nsentinel auth-pass main «pw»",
    },
    "container": {
        "neo4j": "docker run -p 7687:7687 --env NEO4J_AUTH=⟦neo4j/⟧«pw» neo4j:5",
        "mssql": 'docker run -e "ACCEPT_EULA=Y" -e "MSSQL_SA_PASSWORD=«pw-symbols»" -d mssql/server',
        "qdrant": "    environment:\n      QDRANT__SERVICE__API_KEY: «key»\n      QDRANT__LOG_LEVEL: INFO",
        "healthcheck": '    healthcheck:\n      test: ["CMD", "redis-cli", "-a", "«pw»", "ping"]',
        "pip-layer": "RUN pip install --extra-index-url https://ci:«pw»@‹host›/simple nw-features",
        "vllm": "args:\n  - --max-model-len\n  - '8192'\n  - --api-key\n  - «key»",
        "postgres-operator": "data:\n  pgpass: ⟪db-rw:5432:app:app:«pw»⟫\nkind: Secret\ntype: Opaque",
    },
    "http": {
        "http-client": "send: b'GET /api/runs HTTP/1.1\\r\\nHost: ‹host›\\r\\nX-API-Key: «key»\\r\\n\\r\\n'",
        "urllib3": 'DEBUG:urllib3.connectionpool:https://‹host›:443 "GET /query?symbol=X&apikey=«key» HTTP/1.1" 200',
        "vcr": "    headers:\n      Authorization:\n      - Bearer «key»\n      Connection:\n      - keep-alive",
        "asgi": "'headers': [(b'host', b'testserver'), (b'authorization', b'Bearer «key»')],",
        "elastic": "Authorization: ApiKey ⟪‹u20›:«key»⟫\nContent-Type: application/x-ndjson",
        "cookie-jar": "<RequestsCookieJar[<Cookie sessionid=«hex32» for ‹host›/>]>",
        "httpie": "$ http POST :8000/token username=‹user› password=«pw»",
    },
    "connection": {
        "libpq": "primary_conninfo = 'host=‹host› port=5432 user=replicator password=«pw» sslmode=prefer'",
        "alembic": "sqlalchemy.url = postgresql+asyncpg://app:«pw-symbols|url»@‹host›/events",
        "pyodbc": 'pyodbc.connect("DRIVER={ODBC Driver 18 for SQL Server};SERVER=‹host›;UID=sa;PWD=«pw»")',
        "celery": "broker_url = 'pyamqp://worker:«pw»@‹host›//'\ntask_acks_late = True",
        "sqlplus": "$ sqlplus reporting/«pw»@//‹host›:1521/ORCLPDB1",
        "replica-set": "mongodb://root:«pw»@db-0:27017,db-1:27017,db-2:27017/?replicaSet=rs0&authSource=admin",
        "snowflake": "snowflake://LOADER:«pw»@nw-‹l6›/RAW/PUBLIC?warehouse=XS",
        "motherduck": 'duckdb.connect("md:sales?motherduck_token=«jwt-hs256»")',
    },
    "command-line": {
        "twine": "$ twine upload -u __token__ -p «key» dist/*",
        "wandb": "$ wandb login «hex40»\nwandb: Appending key to your netrc file",
        "redis-cli": "$ redis-cli -h ‹host› -a «pw» --no-auth-warning info memory",
        "sqlcmd": "$ sqlcmd -S ‹host› -U sa -P '«pw-symbols»' -Q 'SELECT @@VERSION'",
        "cqlsh": "$ cqlsh ‹host› 9042 -u cassandra -p «pw»",
        "poetry-config": "$ poetry config http-basic.internal ‹user› «pw»",
        "airflow": "$ airflow connections add dwh --conn-login etl --conn-password '«pw»' --conn-port 5439",
        "subprocess": "CalledProcessError: Command '['mysqldump', '-uroot', '-p«pw»', 'shop']' returned 2.",
    },
    "dotfile": {
        "pypirc": "[internal]\nrepository: https://‹host›/legacy/\nusername: ‹user›\npassword: «pw»",
        "kaggle": '$ cat ~/.kaggle/kaggle.json\n{"username":"‹user›","key":"«hex32»"}',
        "my-cnf": '[client]\nuser=backup\npassword="«pw-symbols»"\nsocket=/run/mysqld/mysqld.sock',
        "cdsapirc": "$ cat ~/.cdsapirc\nurl: https://cds.climate.copernicus.eu/api\nkey: «uuid»",
        "modal": '[northwind]\ntoken_id = "⟦ak-‹a22›⟧"\ntoken_secret = "⟦as-⟧«key»"\nactive = true',
    },
    "source": {
        "auth-tuple": 'resp = requests.get(url, auth=("‹user›", "«pw»"), timeout=5)',
        "getenv": 'DB_PASS = os.getenv("DB_PASS", "«pw»")',
        "flask": "app.config['SECRET_KEY'] = b'«key»'",
        "pydantic": 'class Settings(BaseSettings):\n    api_token: SecretStr = SecretStr("«key»")',
        "spark-option": 'df = (spark.read.format("jdbc")\n    .option("password", "«pw»")\n    .load())',
        "mysql-user": "CREATE USER 'etl'@'%' IDENTIFIED WITH caching_sha2_password BY '«pw-symbols»';",
        "duckdb": "CREATE SECRET lake (TYPE s3, KEY_ID '⟦AKIA‹z16›⟧', SECRET '«aws-secret»', REGION 'eu-west-1');",
        "mongosh": 'db.createUser({ user: "bi", pwd: "«pw»", roles: ["read"] })',
        "r": 'con <- dbConnect(Postgres(), dbname = "dwh")\napi_key <- "«key»"',
        "notebook": '   "source": [\n    "openai.api_key = \\"«key»\\"\\n",\n    "df.head()"\n   ]',
    },
    "log": {
        "jupyter": "[I 2026-04-02 10:01:12.118 ServerApp]     http://127.0.0.1:8888/lab?token=«hex40»",
        "pytest-locals": "self = <Client object at 0x7f‹h10›>\npassword = '«pw»', timeout = None",
        "rich-locals": "│ │     port = 5432 │ │\n│ │ password = '«pw»' │ │",
        "namespace": "Namespace(batch_size=32, hub_token='«key»', lr=0.0003)",
        "elastic-reset": "Password for the [elastic] user successfully reset.\nNew value: «pw»",
        "airflow-standalone": "standalone | Login with username: admin  password: «pw»",
        "psql-expanded": "-[ RECORD 1 ]------\nconn_id  | dwh\nlogin    | etl\npassword | «pw»\nport     | 5439",
        "redis-config": '127.0.0.1:6379> CONFIG GET requirepass\n1) "requirepass"\n2) "«pw»"',
    },
    "password-style": {
        "short": "pymysql.connect(user='bi', passwd='«pw-short»', db='sales')",
        "words": "ALTER USER metabase WITH ENCRYPTED PASSWORD '«pw-words»';",
        "spaces": 'private_key_passphrase: "«pw-spaces»"\nwarehouse: LOADING',
        "symbols": "[snowflake]\npassword = «pw-symbols»\nschema = RAW",
    },
    "non-ascii": {
        "comment": 'MYSQL_PASSWORD = "«pw»"  # 数据库密码',
        "dict": "{'usuario': 'almacén', 'password': '«pw-non-ascii»'}",
        "sql": "ALTER ROLE etl PASSWORD '«pw-non-ascii»'; -- geändert",
        "print": "모델 호출에 사용한 키는«token»입니다",
    },
    "password-hash": {
        "django": '"fields": {"password": "⟦pbkdf2_sha256$870000$‹a22›$⟧«bytes32»", "is_staff": true}',
        "scram": "ALTER ROLE app WITH LOGIN PASSWORD '⟦SCRAM-SHA-256$4096:‹b22›==$⟧«bytes32»⟦:⟧«bytes32»';",
        "copy": "COPY public.users (id, email, encrypted_password) FROM stdin;\n1\tops@example.com\t«bcrypt»\n\\.",
        "jupyter": '"hashed_password": "⟦argon2:⟧«argon2»"',
    },
    "ansi": {
        "ipython": '\x1b[0;32m----> 2\x1b[0m login(token\x1b[38;5;241m=\x1b[39m\x1b[38;5;124m"«token»"\x1b[39m)',
        "structlog": "[\x1b[32minfo\x1b[0m] connect \x1b[36mpassword\x1b[0m=\x1b[35m«pw»\x1b[0m db=dwh",
        "loguru": "\x1b[34mDEBUG\x1b[0m | \x1b[1mdsn is postgresql://etl:«pw»@‹host›/dwh\x1b[0m",
        "grep": "train.py:14:KEY = '«token|colour-middle»'",
    },
    "base64": {
        "b64encode": ">>> base64.b64encode(raw)\nb'⟪«token»⟫'",
        "service-account": 'GCP_SA_B64=⟪{"type":"service_account","private_key":"«pkcs8|json»"}⟫',
        "airflow-conn": "  connection: ⟪postgresql://airflow:«pw»@‹host›:5432/airflow⟫",
        "header-dict": "{'Accept': '*/*', 'Authorization': 'Basic ⟪elastic:«pw»⟫'}",
    },
    "private-key": {
        "triple-quoted": 'SIGNER = """«pem»"""\nALGORITHM = "RS256"',
        "bytes-repr": "ValueError: Could not deserialize b'«pkcs8|json»⟦\\n⟧'",
        "secrets-toml": '[gcp_service_account]\nprivate_key = "«pkcs8|json»⟦\\n⟧"\nclient_id = "‹d21›"',
        "fernet": 'cipher = Fernet(b"«bytes32»")',
    },
    "private-key-cut": {
        "slice": ">>> print(text[:480])\n«pkcs8|head»\n>>> len(text)",
        "pytest": "Captured stdout call\n«pem|head»\n...Full output truncated (19 lines hidden), use '-vv' to show",
        "tail": "$ tail rsa_key.p8\n«pkcs8-encrypted|tail»\n(venv) $ dbt debug",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "wheel": "  Created wheel for tokenizers: filename=tokenizers-0.21.0.whl size=2841 sha256=‹h64›",
        "record": "keyring/credentials.py,sha256=‹u43›,1‹d3›",
        "hub-cache": "~/.cache/huggingface/hub/models--gpt2/snapshots/‹h40›/tokenizer.json",
        "dvc": "outs:\n- md5: ‹h32›.dir\n  path: tokens",
        "alembic": "revision = '‹h12›'\ndown_revision = '‹h12›'",
        "surrogate": "customer_key                     | total\n‹h32› | 41.50",
        "lfs": "oid sha256:‹h64›\nsize 4‹d8›",
        "redis-info": "master_replid:‹h40›\nrun_id:‹h40›",
    },
    "benign-lockfile": {
        "uv": 'sdist = { url = "https://files.pythonhosted.org/packages/‹h60›/tiktoken-0.9.0.tar.gz" }',
        "poetry": '{file = "asttokens-3.0.0-py3-none-any.whl", hash = "sha256:‹h64›"},',
        "conda": "  - tokenizers=0.20.1=py312h‹h7›_0\n  - secretstorage=3.3.3=py312h‹h7›_3",
        "pipfile": '[packages]\npasslib = "==1.7.4"\ntiktoken = ">=0.7"\ndjango-rest-passwordreset = "*"',
        "pip-list": "azure-keyvault-secrets   4.9.0\npytokens                 0.1.10",
    },
    "benign-id": {
        "mlflow": "artifact_uri='mlflow-artifacts:/1/‹h32›/artifacts', run_id='‹h32›'",
        "celery": "Task auth.expire_tokens[‹uuid›] succeeded in 0.04s",
        "object-id": "{ _id: ObjectId('‹h24›'), apiKeyId: ObjectId('‹h24›') }",
        "unique-key": "DETAIL:  Key (order_id)=(‹uuid›) already exists.",
        "completion": "ChatCompletion(id='chatcmpl-‹a29›', system_fingerprint='fp_‹h10›')",
        "dask": "distributed.worker - WARNING - Compute Failed\nKey:       ('read-parquet-‹h32›', 3)",
        "cassandra": "--  Address    Load      Tokens  Host ID\nUN  10.0.2.14  1.2 GiB   16      ‹uuid›",
        "sheet": 'sheet = gc.open_by_key("1‹u43›")',
    },
    "benign-pagination": {
        "boto": "'IsTruncated': True, 'NextContinuationToken': '1‹b60›',",
        "scroll": '{"_scroll_id": "‹u80›", "took": 4}',
        "change-stream": "resume_token = {'_data': '82‹H60›'}",
    },
    "benign-public": {
        "snowflake": "ALTER USER loader SET RSA_PUBLIC_KEY='MIIBIjANBgkq‹b380›';",
        "fingerprint": "| RSA_PUBLIC_KEY_FP | SHA256:‹sha256-base64› |",
        "certifi": '# Label: "Northwind Root CA"\n# Serial: ‹d30›\n‹certificate›',
        "verify-key": 'JWT_PUBLIC_KEY = """‹public-key›"""',
        "langfuse": "LANGFUSE_PUBLIC_KEY=pk-lf-‹uuid›",
        "airflow-host-key": '{"host_key": "‹ssh-rsa›", "no_host_key_check": false}',
        "client-id": "spotipy.SpotifyPKCE(client_id='‹h32›')",
    },
    "benign-base64": {
        "notebook": '      "image/png": "‹png›\\n",',
        "embedding": '{"object": "embedding", "index": 0, "embedding": "‹b256›"}',
        "kinesis": "{'PartitionKey': '‹uuid›', 'Data': '⟪event=click page=‹word›⟫'}",
    },
    "benign-setting": {
        "special-tokens": "unk_token='[UNK]', sep_token='[SEP]', pad_token='<pad>', bos_token='<s>'",
        "token-ids": "pad_token_id=50256, decoder_start_token_id=2, max_new_tokens=512",
        "logprobs": "{'score': 0.41, 'token': 3‹d3›, 'token_str': '‹word›'}",
        "throughput": "Avg generation throughput: 4‹d2›.2 tokens/s, tokens_per_step: 524288",
        "pg-conf": "password_encryption = scram-sha-256\nssl_passphrase_command = ''",
        "pg-hba": "host    all    all    10.0.0.0/8    password\nlocal   all    all    peer",
        "validators": "{'NAME': 'django.contrib.auth.password_validation.CommonPasswordValidator'},",
        "secrets-backend": "[secrets]\nbackend = airflow.providers.hashicorp.secrets.vault.VaultBackend",
        "dbt-key": "{{ config(unique_key='order_line_id', sort_key='created_at') }}",
        "describe": "| password   | varchar(128) | NO   |     | NULL    |\n"
        "| api_key    | char(40)     | YES  | UNI | NULL    |",
        "dtypes": "password_hash     object\ntoken_count        int64\ndtype: object",
        "mysql-variables": "validate_password.policy=MEDIUM\ndefault_authentication_plugin=mysql_native_password",
        "token-pattern": "CountVectorizer(token_pattern=r'(?u)\\b\\w\\w+\\b', tokenizer=None)",
    },
    "benign-reference": {
        "dbt": "      password: \"{{ env_var('DBT_ENV_SECRET_PASSWORD') }}\"",
        "hydra": "api_key: ${oc.env:COHERE_API_KEY}",
        "dbutils": 'password = dbutils.secrets.get(scope="prod", key="jdbc-password")',
        "streamlit": 'api_key = st.secrets["openai"]["api_key"]',
        "interpolation": "sqlalchemy.url = postgresql://%(DB_USER)s:%(DB_PASS)s@%(DB_HOST)s/app",
        "psql-variable": "CREATE ROLE app LOGIN PASSWORD :'app_password';",
        "litellm": "    litellm_params:\n      api_key: os.environ/AZURE_API_KEY",
        "dagster": "      password:\n        env: DAGSTER_PG_PASSWORD",
        "colab": "HF_TOKEN = userdata.get('HF_TOKEN')",
        "connect": '"connection.password": "${file:/opt/connect/db.properties:password}"',
        "f-string": 'URL = f"mysql://{cfg.user}:{quote_plus(cfg.password)}@{cfg.host}/dwh"',
    },
    "benign-placeholder": {
        "secret-str": "Settings(api_key=SecretStr('**********'), debug=True)",
        "engine": "Engine(postgresql+psycopg://etl:***@‹host›/dwh)",
        "pip": "Looking in indexes: https://pypi.org/simple, https://ci:****@‹host›/simple",
        "local-server": 'client = OpenAI(base_url="http://localhost:8000/v1", api_key="EMPTY")',
        "hub": 'login(token="hf_...")',
        "grants": "GRANT USAGE ON *.* TO 'bi'@'%' IDENTIFIED BY PASSWORD <secret>",
        "spark": "(spark.hadoop.fs.s3a.secret.key,*********(redacted))",
        "cookiecutter": 'SECRET_KEY = "!!!SET DJANGO_SECRET_KEY!!!"',
        "hydra": "db:\n  password: ???\n  token: null",
    },
    "benign-source": {
        "pad": "tokenizer.pad_token = tokenizer.eos_token",
        "argmax": "next_token = logits[:, -1].argmax(-1)\ncls_token = nn.Parameter(torch.zeros(1, 1, dim))",
        "jax": "key, subkey = jax.random.split(key)\nkey = jax.random.PRNGKey(‹d4›)",
        "depends": "async def me(token: Annotated[str, Depends(oauth2_scheme)]):",
        "mapped": "hashed_password: Mapped[str] = mapped_column(String(1024))",
        "argparse": 'parser.add_argument("--api-key", default=None, help="key for the hosted model")',
        "click": '@click.option("--password", prompt=True, hide_input=True, envvar="DB_PASSWORD")',
        "serializer": "extra_kwargs = {'password': {'write_only': True}}",
        "contextvar": "token = request_id.set(value)\nrequest_id.reset(token)",
        "walrus": "if (token := self._peek()) is not None:",
        "unpack": 'user, _, password = decoded.partition(":")',
        "bound": 'cur.execute("UPDATE users SET password = %s WHERE id = %s", (digest, pk))',
        "plpgsql": "NEW.password := crypt(NEW.password, gen_salt('bf'));",
        "join": "LEFT JOIN api_tokens t ON t.token = r.token AND t.secret = r.secret",
        "constraint": "CONSTRAINT users_api_key_key UNIQUE (api_key),\nFOREIGN KEY (token_id) REFERENCES tokens (id)",
        "patch": '@mock.patch("app.auth.get_token", autospec=True)',
        "enum": "class Kind(Enum):\n    PASSWORD = auto()\n    API_KEY = 'api_key'",
        "rename": 'df = df.rename(columns={"pwd": "password", "token": "token_text"})',
        "comprehension": "tokens = [token.lemma_ for token in doc if not token.is_stop]",
        "logging": 'logger.debug("token=%s secret=%r", mask(token), bool(secret))',
        "serialization": "private_key = serialization.load_pem_private_key(data, password=None)",
        "typed-dict": "class Auth(TypedDict):\n    secret: NotRequired[bytes]\n    password: str",
        "r": "password <- rstudioapi::askForPassword()\ntoken <- Sys.getenv('GITHUB_PAT')",
        "env-name": '_TOKEN_ENV_VAR = "DATABRICKS_TOKEN"\n_PASSWORD_FIELD = "j_password"',
    },
    "benign-prose": {
        "mysql": "ERROR 1045 (28000): Access denied for user 'etl'@'10.0.0.4' (using password: YES)",
        "psycopg": "psycopg2.OperationalError: fe_sendauth: no password supplied",
        "numpy-doc": "token : str or bool, optional\n    Token used for remote files.\npassword : str, default None",
        "google-doc": "    Args:\n        api_key: Workspace key; read from the environment if omitted.",
        "ruff": 'app/db.py:12:16: S105 Possible hardcoded password assigned to: "DB_PASSWORD"',
        "migration": "  Applying authtoken.0003_tokenproxy... OK\n  Applying users.0012_alter_user_password... OK",
        "transformers": "Setting `pad_token_id` to `eos_token_id`:50256 for open-end generation.",
        "progress": "special_tokens_map.json: 100%|██████████| 4‹d2›/438 [00:00<00:00, 2.1MB/s]",
        "redis": "(error) WRONGPASS invalid username-password pair or user is disabled.",
        "superuser": "Password:\nPassword (again):\nSuperuser created successfully.",
    },
}

WRAPPED = (
    "conn = dict(\n    password='«pw»',\n)",
    "[tracking]\nauth_token = «key»\nretries = 3",
    "engine = create_engine('postgresql://bi:«pw»@‹host›/dwh')",
    "print(x)\n«token»\nNone",
    "loaded:\n«pem»\nok",
)
WRAPPED_BENIGN = (
    "token = tokens[i + 1]\npassword = self._password",
    "eos_token: </s>\nrevision: ‹h40›",
    "ca:\n‹certificate›",
)
WRAPPERS = {
    "line-prefix": {
        "pytest": gutter(lambda n: "E       "),
        "airflow": gutter(lambda n: f"[2026-04-02, 10:01:{n % 60:02} UTC] {{subprocess.py:93}} INFO - "),
        "torchrun": gutter(lambda n: "[rank0]: "),
    },
    "escaped": {
        "notebook": escaped(json_escape, '{"output_type": "stream", "name": "stdout", "text": "', '"}'),
        "query": escaped(url_escape, "GET /search?q=", "&limit=10"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("python-data", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN), KEY_FILE)
