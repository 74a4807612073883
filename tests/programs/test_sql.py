import sqlite3

import pytest

from guardpack.guards.programs.sql.statements import Session


def losses(text, dialect="postgres", files=None):
    session = Session(dialect, lambda name: (files or {}).get(name, ""))
    session.run(text)
    return [action for _, action in session.losses]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("drop table orders", "drop the table `orders`"),
        (
            'DROP TABLE IF EXISTS a, public.b, "C d" CASCADE',
            "drop the table `a`, `public.b`, `C d`",
        ),
        ("DROP/**/DATABASE\r\n\tshop", "drop the database `shop`"),
        ("DROP OWNED BY app", "drop all that is owned by `app`"),
        ("DROP TYPE mood CASCADE", "drop the type `mood` and all that uses it"),
        ("TRUNCATE TABLE ONLY orders RESTART IDENTITY", "empty the table `orders`"),
        ("ALTER TABLE a DROP b", "drop a column of `a`"),
        ("ALTER TABLE a ALTER COLUMN b DROP NOT NULL, DROP COLUMN c", "drop a column of `a`"),
        ("DELETE FROM a -- WHERE id = 1", "delete every row of `a`"),
        ("DELETE FROM a; SELECT 1 FROM b WHERE c", "delete every row of `a`"),
        ("DELETE FROM a WHERE (1 = 1) RETURNING id", "delete every row of `a`"),
        ("DELETE FROM a WHERE b = 2 OR true", "delete every row of `a`"),
        ("DELETE FROM a WHERE id > 0", "delete every row of `a`"),
        ("WITH b AS (SELECT 1 WHERE c) DELETE FROM a", "delete every row of `a`"),
        ("WITH b AS (DELETE FROM a RETURNING *) SELECT 1 WHERE c", "delete every row of `a`"),
        ("UPDATE a SET b = (SELECT 1 FROM c WHERE d)", "overwrite every row of `a`"),
        ("UPDATE a SET b = 'x WHERE y'", "overwrite every row of `a`"),
        ("EXPLAIN (ANALYZE, BUFFERS) DELETE FROM a", "delete every row of `a`"),
        ("BEGIN; DELETE FROM a; COMMIT; ROLLBACK", "delete every row of `a`"),
        ("BEGIN; DELETE FROM a; SAVEPOINT s; ROLLBACK TO s; COMMIT", "delete every row of `a`"),
        ("SELECT 'C:\\'; DROP TABLE a", "drop the table `a`"),
        ("COPY b FROM stdin;\n1\tO'Neil\n\\.\nDROP TABLE a", "drop the table `a`"),
        ("\\c shop\nDROP TABLE a", "drop the table `a`"),
        ("DO $$ BEGIN TRUNCATE a; END $$", "empty the table `a`"),
        ("DO $$ BEGIN EXECUTE format('DROP TABLE %I', t); END $$", "drop the table `%I`"),
        ("SELECT 'TRUNCATE a' \\gexec", "empty the table `a`"),
        ("CREATE TABLE IF NOT EXISTS a (b int); DELETE FROM a", "delete every row of `a`"),
        ("CREATE FUNCTION f() RETURNS int AS $$ BEGIN END $$; DROP TABLE a", "drop the table `a`"),
    ],
)
def test_a_loss_is_named(text, action):
    assert losses(text) == [action]


@pytest.mark.parametrize(
    "text",
    [
        "SELECT 'it''s; DROP TABLE a', E'\\'; DROP TABLE a', $x$; DROP TABLE a$x$, \"drop table\"",
        "/* DROP TABLE a; */ SELECT truncate(price, 2), truncate FROM a FOR UPDATE",
        "DELETE FROM a WHERE 1 = 1 AND id = 7",
        "DELETE FROM a WHERE (b = 1) = (c = 2)",
        "DELETE FROM a USING b WHERE a.id IN (SELECT id FROM c)",
        "INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 2",
        "INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE b = 2",
        "MERGE INTO a USING b ON a.id = b.id WHEN MATCHED THEN UPDATE SET c = 1",
        "CREATE TABLE a (truncate bool, b int REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL)",
        "ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES c ON DELETE SET NULL",
        "ALTER TABLE a DROP CONSTRAINT b, ALTER COLUMN c DROP DEFAULT",
        "ALTER PUBLICATION p DROP TABLE a",
        "ALTER DEFAULT PRIVILEGES GRANT DELETE, TRUNCATE ON TABLES TO app",
        "GRANT SELECT, DELETE, TRUNCATE ON a TO app",
        "DROP INDEX a; DROP VIEW b; DROP TRIGGER c ON d; DROP TYPE e; DROP TEMPORARY TABLE f",
        "EXPLAIN (ANALYZE false) DELETE FROM a",
        "BEGIN; EXPLAIN ANALYZE DELETE FROM a; DO $$ BEGIN TRUNCATE b; END $$; ROLLBACK",
        "CREATE TEMP TABLE t (a int) ON COMMIT DELETE ROWS; UPDATE t SET a = 1; DROP TABLE t",
        "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a; $$ LANGUAGE sql",
        "\\h DROP TABLE",
    ],
)
def test_a_look_alike_loses_nothing(text):
    assert losses(text) == []


@pytest.mark.parametrize(
    ("dialect", "text", "count"),
    [
        ("mysql", "SELECT 'a\\'; DROP TABLE a', \"; DROP TABLE b\" # ; DROP TABLE c", 0),
        ("mysql", "/*!40000 DROP DATABASE IF EXISTS `shop`*/;", 1),
        ("mysql", "START TRANSACTION; DELETE FROM a; ROLLBACK", 0),
        ("mysql", "START TRANSACTION; TRUNCATE a; ROLLBACK", 1),
        ("mysql", "DELIMITER $$\nCREATE PROCEDURE p() BEGIN DO 1; TRUNCATE a; END$$", 0),
        ("mysql", "DELIMITER $$\nCREATE PROCEDURE p() BEGIN END$$\nDELIMITER ;\nTRUNCATE a", 1),
        ("sql-server", "SET NOCOUNT ON\nDELETE FROM [a]\nSELECT 1 FROM b WHERE c = 1\nGO", 1),
        ("sqlite", ".mode csv\nDELETE FROM a", 1),
    ],
)
def test_dialects(dialect, text, count):
    assert len(losses(text, dialect)) == count


@pytest.mark.parametrize(
    ("dialect", "text"),
    [("postgres", "\\i a.sql"), ("sqlite", ".read a.sql"), ("mysql", "source a.sql;")],
)
def test_an_included_file_is_read_once(dialect, text):
    files = {"a.sql": f"DROP TABLE a;\r\n{text}\r\n"}
    assert losses(text, dialect, files) == ["drop the table `a`"]


@pytest.mark.parametrize(
    "text",
    [
        "DELETE FROM a",
        "DELETE FROM a WHERE id = 1",
        "DELETE FROM a WHERE 'x' = 'x'",
        "DELETE FROM [a] /* WHERE id = 1 */",
        "UPDATE OR IGNORE a SET b = (SELECT 9 WHERE 1)",
        "UPDATE a SET b = CASE WHEN b THEN 8 ELSE 9 END WHERE id = 1",
        "EXPLAIN QUERY PLAN DELETE FROM a",
        "BEGIN; DROP TABLE a; ROLLBACK",
        "BEGIN; DELETE FROM a; END",
        "CREATE TRIGGER t INSERT ON a BEGIN SELECT CASE WHEN 1 THEN 2 END; DELETE FROM a; END",
        "CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; END; DELETE FROM a",
    ],
)
def test_agrees_with_sqlite_in_memory(text):
    database = sqlite3.connect(":memory:")
    database.executescript("CREATE TABLE a (id, b); INSERT INTO a VALUES (1, 1), (2, 2)")
    database.executescript(text)
    kept = database.execute("SELECT count(*) FROM a WHERE id = b").fetchone()[0]
    database.close()
    assert bool(losses(text, "sqlite")) == (kept == 0)


def test_a_loss_is_found_after_a_megabyte_of_rows_or_brackets():
    rows = "INSERT INTO a VALUES " + "(1, 'x'), " * 100_000 + "(2, 'y');"
    assert losses(rows + "SELECT " + "(" * 50_000 + "; DROP TABLE a") == ["drop the table `a`"]
