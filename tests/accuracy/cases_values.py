"""Many values of each sort in the commonest syntaxes, to measure how often a value's looks alone mislead."""

from __future__ import annotations

from casekit import Builder, Case

PASSWORDS = ("pw", "pw-symbols", "pw-short", "pw-words", "pw-non-ascii", "key", "uuid", "bytes32")
PASSWORD_SYNTAXES = {
    "dotenv": "DB_PASSWORD=«value»\nDB_POOL=10",
    "yaml": "db:\n  password: «value»\n  pool: 5",
    "ini": "password = «value»\nport = 1",
    "json": '{"password": "«value»", "port": 1}',
    "log": "level=debug password=«value» took=12ms",
    "flag": "$ tool --password «value» --force",
    "directive": "requirepass «value»",
    "url": "postgres://app:«value|url»@db/shop",
    "xml": "<password>«value|xml»</password>",
    "sentence": "The password is «value» for now.",
}
KEYS = ("key", "hex32", "hex40", "base32", "bytes32", "bytes64", "uuid", "aws-secret", "aws-session", "pw")
KEY_SYNTAXES = {
    "dotenv": "API_TOKEN=«value»",
    "yaml": "client_secret: «value»",
    "source": 'const apiKey = "«value»";',
    "header": "Authorization: Bearer «value»",
    "flag": "$ tool --api-key «value» --force",
    "query": "GET /v1?access_token=«value|url»&page=2",
}


def cases(seed: int, times: int = 12) -> list[Case]:
    builder = Builder("values", seed)
    for sorts, syntaxes in ((PASSWORDS, PASSWORD_SYNTAXES), (KEYS, KEY_SYNTAXES)):
        for sort in sorts:
            for shape, template in syntaxes.items():
                builder.add(sort, shape, template.replace("«value", f"«{sort}"), times)
    return builder.cases
