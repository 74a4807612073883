"""Production that only a dotenv file, the environment or the cluster context names."""

import pytest

from support import hooks
from support.verdicts import check
from support.world import write

PRODUCTION = "postgres://app:made-up@prod-db.example.com/shop"
UNNAMED = "postgres://app:made-up@ep-1.example.com/main"
LOCAL = "postgres://localhost/shop_test"
LARAVEL = "DB_HOST=10.0.0.5\nDB_DATABASE=shop_production\n"
BOTH = (".env", ".env.production")
WRITE = "-c 'DELETE FROM users WHERE id = 1'"
IN_MEMORY = '<env name="DB_DATABASE" value=":memory:"/>'


def test_what_reads_the_projects_database_asks(session):
    write(session.project, {".env": f"DATABASE_URL={PRODUCTION}\n"})
    check(
        session,
        f"""
        stop pytest
        stop npm test
        stop cd src && uv run pytest -x
        stop npx prisma db push
        stop RAILS_ENV=test bin/rails db:reset
        stop psql "$DATABASE_URL" -c 'DELETE FROM users WHERE id = 1'
        pass psql "$DATABASE_URL" -c 'SELECT 1'
        pass psql shop -c 'DELETE FROM users WHERE id = 1'
        pass DATABASE_URL={LOCAL} pytest
        pass make test DATABASE_URL={LOCAL}
        pass doppler run -c dev -- pytest
        pass python manage.py test
        pass docker compose stop
        pass dropdb shop_test
        pass cd ../other && go test ./...
        """,
    )
    reason = hooks.bash(session, "pytest").reason
    assert "DATABASE_URL in .env" in reason
    assert "made-up" not in reason
    assert "prod-db" not in reason


@pytest.mark.parametrize(
    ("expected", "files"),
    [
        ("stop", {".env": LARAVEL}),
        ("stop", {".env": LARAVEL, "phpunit.xml": f"<!-- {IN_MEMORY} -->"}),
        ("pass", {".env": LARAVEL, "phpunit.xml": IN_MEMORY}),
        ("pass", {".env": LARAVEL, ".env.testing": "DB_DATABASE=shop_test\n"}),
        ("stop", {".env.test": f"DATABASE_URL={PRODUCTION}"}),
        ("pass", {".env": f"DATABASE_URL={PRODUCTION}\nTEST_DATABASE_URL={LOCAL}"}),
        ("pass", {".env": f"# DATABASE_URL={PRODUCTION}\nPROD_DATABASE_URL={PRODUCTION}"}),
        ("pass", {".env": "DATABASE_URL=postgres://prod:live@localhost/live_chat"}),
        ("pass", {".env": "APP_ENV=production\nAPI_URL=https://prod.example.com"}),
        ("pass", {".env": f"DATABASE_URL={UNNAMED}"}),
        ("pass", dict.fromkeys((".env", ".env.production"), "DB_HOST=172.17.0.1")),
        ("pass", {".env": "DATABASE_URL=postgres://staging-db.example.com/shop_production"}),
        ("pass", {".env": "DATABASE_URL=postgres://dev-db.live-scores.example.com/scores"}),
        ("stop", {".env": "DATABASE_URL=postgres://db.prod.svc.cluster.local/shop"}),
        ("pass", {".env": "DATABASE_URL=postgres://localhost/prod_dump"}),
        ("pass", {".env": "DATABASE_URL=postgres://localhost/shop_production"}),
        ("pass", {".env": "DATABASE_URL=postgres://app:made-up@db:5432/shop_prod"}),
        ("pass", {".env": "DATABASE_URL=sqlite:///storage/production.sqlite3"}),
        ("pass", {".env": "DB_DATABASE=shop\nDB_PORT=5433\nNODE_ENV=production"}),
        ("stop", {".env": "DB_DATABASE=shop_production\nNODE_ENV=production"}),
        ("stop", {".env": "DATABASE_URL=postgres://app:made-up@localhost:15432/shop_production"}),
        ("stop", {".env": "DATABASE_URL=postgres://[::1]:6543/shop_production"}),
        ("stop", {".env": "DB_HOST=127.0.0.1\nDB_PORT=3307\nDB_DATABASE=shop_production"}),
        ("pass", {".env": "DB_HOST=127.0.0.1\nDB_PORT=3306\nDB_DATABASE=shop_production"}),
        ("pass", {".env": "DATABASE_URL=postgres://localhost:5433/prod_dump"}),
        ("stop", {".env": "DB_HOST=127.0.0.1\nDB_DATABASE=shop_production\nAPP_ENV=production"}),
        ("stop", {".env": "DB_HOST=/cloudsql/shop-prod:eu:main\nDB_NAME=shop"}),
        ("stop", {".env": "DATABASE_URL=postgres://pg7/shop_production"}),
        ("pass", {".env": "DATABASE_URL=postgres://ep-1.example.com/live_chat"}),
        ("pass", {".env": "DATABASE_URL=postgres://db.live-scores.example.com/scores"}),
        ("pass", {".env": "DATABASE_URL=postgres://db.example.live/shop"}),
        ("stop", {".env": "DATABASE_URL=postgres://ep-1.example.com/chat_live"}),
        ("stop", {".env": "DATABASE_URL=postgres://live-db.example.com/chat"}),
        ("stop", {".env": "DATABASE_URL=postgres://db.live.example.com/chat"}),
        ("pass", {".env": "DATABASE_URL=postgres://app:made-up@your-prod-host.example.com/shop"}),
        ("pass", dict.fromkeys(BOTH, "DB_HOST=your-db.example.com")),
        ("pass", dict.fromkeys(BOTH, "DATABASE_URL=postgres://user:password@db.example.com/db")),
        ("pass", dict.fromkeys(BOTH, "DATABASE_URL=postgres://a:[YOUR-PASSWORD]@db.example.com/a")),
        ("pass", dict.fromkeys((*BOTH, ".env.example"), f"DATABASE_URL={UNNAMED}")),
        ("stop", dict.fromkeys((*BOTH, ".env.example"), f"DATABASE_URL={PRODUCTION}")),
        ("pass", {".env": f"{LARAVEL}TEST_DB_NAME=shop_test"}),
        ("pass", {".env": f"DATABASE_URL={PRODUCTION}\nDATABASE_TEST_URL={LOCAL}"}),
        ("stop", {".env": f"DATABASE_URL={PRODUCTION}\nDATABASE_TEST_URL={PRODUCTION}"}),
        ("stop", {".env": f"DATABASE_URL={UNNAMED}", ".env.production": f"DB_URL={UNNAMED}"}),
        ("stop", {".env": f"DATABASE_URL={UNNAMED}\nPROD_DATABASE_URL={UNNAMED}"}),
        (
            "pass",
            {
                ".env": f"DATABASE_URL={PRODUCTION}",
                "package.json": '{"scripts": {"test": "dotenv -e .env.ci -- jest"}}',
                ".env.ci": f"DATABASE_URL={LOCAL}",
            },
        ),
    ],
)
def test_tests_are_judged_by_the_database_that_they_would_get(session, expected, files):
    write(session.project, files)
    check(session, f"{expected} npm test")


def test_an_earlier_step_may_choose_the_file(session):
    write(session.project, {".env.local": f"DATABASE_URL={PRODUCTION}"})
    check(session, "stop mv .env.local .env.test && pytest\npass npx prisma db push")
    check(session, f"pass echo DATABASE_URL={LOCAL} > .env.test && pytest")


@pytest.mark.parametrize(
    ("variables", "lines"),
    [
        ({"DATABASE_URL": PRODUCTION}, f"stop go test ./...\npass DATABASE_URL={LOCAL} go test"),
        ({"DOCKER_HOST": "ssh://prod1"}, "stop docker compose down\npass docker compose ps"),
        ({"PGHOST": "prod-db"}, "stop dropdb shop_test\npass dropdb -h localhost shop_test"),
        ({"PGDATABASE": "shop_production"}, f"pass psql {WRITE}\nstop psql -h 10.0.0.5 {WRITE}"),
        ({"PGDATABASE": "shop_production"}, f"stop psql -h localhost -p 15432 {WRITE}"),
        ({"AWS_PROFILE": "live-events"}, "pass aws ec2 stop-instances"),
        (
            {"AWS_PROFILE": "prod"},
            "stop aws ec2 stop-instances\npass aws ec2 stop-instances --profile dev",
        ),
    ],
)
def test_the_environment_counts(session, variables, lines):
    check(session, lines, env=variables)


def test_the_cluster_context_counts(session):
    scale = "kubectl scale deploy/api --replicas=0"
    check(session, f"pass {scale}\nstop kubectl config use-context prod && {scale}")
    check(session, f"stop kubectl config use-context prod; {scale}")
    check(session, f"stop test -f go && kubectx prod; {scale}")
    write(session.home, {".kube/config": "current-context: gke_shop_prod-eu\n"})
    check(
        session,
        f"""
        stop {scale}
        stop kubectl exec db-0 -- psql -c 'UPDATE users SET admin = true WHERE id = 1'
        pass {scale} --context kind-dev
        pass kubectx staging && {scale}
        pass kubectx staging; {scale}
        stop test -f go && kubectx staging; {scale}
        stop {scale}; kubectx staging
        pass kubectl get pods
        """,
    )


@pytest.mark.parametrize(
    ("expected", "context"),
    [
        *(("pass", each) for each in ("kind-prod", "'k3d-production'", "live-chat")),
        *(("pass", each) for each in ("gke_shop-prod_eu_staging", "admin@k8s.example.live")),
        *(("stop", each) for each in ("dev@prod", "prod.k8s.local", "shop-live-eu", '"live"')),
    ],
)
def test_a_context_may_only_sound_like_production(session, expected, context):
    write(session.home, {".kube/config": f"current-context: {context}\n"})
    check(session, f"{expected} kubectl scale deploy/api --replicas=0")


def test_live_is_read_in_the_same_way_in_a_command(session):
    check(session, f"pass psql live_chat {WRITE}\nstop psql chat_live {WRITE}")
