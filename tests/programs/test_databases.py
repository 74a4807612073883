"""How SQL, Redis commands and MongoDB scripts reach a client. None is executed."""

import pytest

from support import hooks
from support.world import write


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("psql -Atc 'drop table a' shop", "sql-drop"),
        ('psql "$DATABASE_URL" --command="TRUNCATE a"', "sql-drop"),
        ("psql -h $HOST -U $NAME -c 'SELECT 1' -c 'DELETE FROM a'", "sql-all-rows"),
        ("PGPASSWORD=x sudo -u postgres psql <<EOF\nDROP DATABASE shop;\nEOF", "sql-drop"),
        ("cat <<'EOF' | psql\nUPDATE a\nSET b = 1;\nEOF", "sql-all-rows"),
        ("printf 'DROP TABLE %s;\\n' a | psql", "sql-drop"),
        ('for t in a b; do psql -c "TRUNCATE $t"; done', "sql-drop"),
        ("./tables | xargs -I{} psql -c 'DROP TABLE {}'", "sql-drop"),
        ("echo 'DROP TABLE a' > /tmp/down.sql && psql -f /tmp/down.sql", "sql-drop"),
        ("ssh box \"psql -c 'DROP TABLE a'\"", "sql-drop"),
        ("docker compose exec -T db mysql -uroot -pmadeupe -Ne 'DROP DATABASE shop'", "sql-drop"),
        ("mariadb -p shop --execute 'DELETE FROM `a`'", "sql-all-rows"),
        ("psql -tc \"SELECT 'DROP TABLE ' || name FROM old\" | psql", "sql-drop"),
        ("mysqldump staging | mysql shop", "sql-drop"),
        ("python manage.py sqlflush | python manage.py dbshell", "sql-drop"),
        ("python manage.py dbshell -- -c 'DROP TABLE a'", "sql-drop"),
        ("sqlite3 -header data/app.sqlite3 '.mode csv' 'DELETE FROM a'", "sql-all-rows"),
        ("cd data && sqlite3 'file:app.sqlite3?mode=rw' <<< 'DROP TABLE a;'", "sql-drop"),
        ("sqlite3 :memory: \"ATTACH 'data/app.sqlite3' AS d; DROP TABLE d.a\"", "sql-drop"),
        ("sqlite3 \"$DB\" 'DROP TABLE a'", "sql-drop"),
        ("sqlite3 $DB 'DROP TABLE a'", "sql-drop"),
        ("ssh box \"sqlite3 /srv/app.db 'DROP TABLE a'\"", "sql-drop"),
        ("duckdb data/app.sqlite3 -c 'DROP TABLE a'", "sql-drop"),
        ("clickhouse client -q 'ALTER TABLE a DROP PARTITION 2030'", "sql-drop"),
        ("sqlcmd -S db -h -1 -Q 'TRUNCATE TABLE a'", "sql-drop"),
        ("cockroach sql --insecure -e 'DROP DATABASE shop'", "sql-drop"),
        ("cqlsh -e 'DROP KEYSPACE shop'", "sql-drop"),
        ("snowsql -q 'DROP SCHEMA shop'", "sql-drop"),
        ("bq --project_id p query --nouse_legacy_sql 'DELETE a.b WHERE true'", "sql-all-rows"),
        ("npx wrangler d1 execute shop --remote --command 'DROP TABLE a'", "sql-drop"),
        ("turso db shell shop 'DROP TABLE a'", "sql-drop"),
        ("aws rds-data execute-statement --sql 'DROP TABLE a'", "sql-drop"),
        ("aws athena start-query-execution --query-string 'DROP TABLE a'", "sql-drop"),
        ("gcloud sql connect db <<< 'DROP TABLE a'", "sql-drop"),
        ("gcloud spanner databases execute-sql db --sql 'DELETE a WHERE true'", "sql-all-rows"),
        ("heroku data:pg:psql -c 'DROP TABLE a'", "sql-drop"),
        ("sqlite3 --separator , data/app.sqlite3 'DROP TABLE a'", "sql-drop"),
        ("redis-cli --tls --cacertdir /etc/ssl flushall", "redis-wipe"),
        ("npx prisma db execute --stdin <<< 'TRUNCATE a'", "sql-drop"),
        ("heroku pg:psql -a shop -c 'DELETE FROM a'", "sql-all-rows"),
        ("psql -c '\\! rm -rf ~'", "delete-home"),
        ("valkey-cli -u redis://cache --tls FlushAll async", "redis-wipe"),
        ("redis-cli -h $HOST FLUSHALL", "redis-wipe"),
        ("redis-cli -h $HOST -p $PORT flushdb", "redis-wipe"),
        ("printf 'SELECT 1\\nFLUSHDB\\n' | redis-cli", "redis-wipe"),
        ("redis-cli --cluster call cache:6379 flushall", "redis-wipe"),
        ("redis-cli del $(redis-cli keys '*')", "redis-wipe"),
        ("redis-cli eval \"redis.call('del', unpack(redis.call('keys', '*')))\" 0", "redis-wipe"),
        ("mongosh --quiet --eval 'db.getSiblingDB(\"shop\").dropDatabase( )'", "mongo-wipe"),
        ("mongo shop <<'EOF'\n// it's old\ndb['a-b'].remove({ })\nEOF", "mongo-wipe"),
        ("mongosh --eval 'db.a.updateMany({}, {$set: {b: 1}})'", "mongo-wipe"),
        ("mongosh --eval 'db.runCommand({ \"dropDatabase\": 1 })'", "mongo-wipe"),
    ],
)
def test_stops(shared_world, command, rule):
    assert hooks.rules(hooks.bash(shared_world, command)) == {rule}


@pytest.mark.parametrize(
    "command",
    [
        "psql -c BEGIN -c 'DELETE FROM a' -c ROLLBACK",
        "psql -f absent.sql",
        "psql -c '\\dt' | grep 'DROP TABLE'",
        "pg_dump --clean shop > /tmp/shop.sql",
        "pg_dump shop | psql copy",
        "sqlite3 /tmp/scratch.db 'DROP TABLE a'",
        "sqlite3 absent.db 'DROP TABLE IF EXISTS a'",
        "sqlite3 -readonly data/app.sqlite3 'DELETE FROM a'",
        "sqlite3 data/app.sqlite3 .tables",
        "duckdb -c 'DROP TABLE a'",
        "bq query --dry_run 'DELETE a.b WHERE true'",
        "aws rds-data execute-statement --sql 'DELETE FROM a WHERE id = 7'",
        "redis-cli SET note FLUSHALL",
        "redis-cli COMMAND DOCS FLUSHALL",
        "redis-cli eval \"redis.call('del', KEYS[1])\" 1 a",
        "mongosh --eval 'db.log.find({text: \"db.a.drop()\"}) // db.dropDatabase()'",
        "mongosh --eval 'db.a.deleteOne({})'",
    ],
)
def test_passes(shared_world, command):
    reply = hooks.bash(shared_world, command)
    assert hooks.verdict(reply) == "pass", reply.reason


@pytest.mark.parametrize(
    "command",
    ["psql -f down.sql", "mysql shop < down.sql", "cat down.sql | psql", "psql -c '\\i down.sql'"],
)
def test_a_file_is_judged_by_its_contents(world, command):
    write(world.project, {"down.sql": "\ufeffDROP TABLE a;\r\n"})
    assert "would drop the table `a`" in hooks.bash(world, command).reason


def test_a_dump_too_large_to_read_is_asked_about_unless_the_database_is_new(world):
    write(world.project, {"dump.sql": "INSERT INTO a VALUES (1);\n" * 200_000 + "DROP TABLE b;"})
    assert hooks.rules(hooks.bash(world, "psql -f dump.sql")) == {"limit"}
    assert hooks.verdict(hooks.bash(world, "sqlite3 new.db < dump.sql")) == "pass"


def test_a_long_script_gets_a_short_refusal(shared_world):
    script = "".join(f"DROP TABLE t{number};" for number in range(500))
    reason = hooks.bash(shared_world, f"psql -c '{script}'").reason
    assert "drop the table `t2` and 497 more like these" in reason
