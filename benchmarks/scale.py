"""Times the hooks on huge inputs, and in a repository of 100,000 files with 200,000 ignored."""

import argparse
import json
import os
import resource
import statistics
import time
from functools import partial

from common import median_seconds, peak_mib, protected, seconds, settle, tool_call

from support.big_inputs import PAST_LIMITS, WITHIN_LIMITS

COMMANDS = [
    *("ls -la && npm test", "git status", "git diff", "cat src/app.py | head"),
    *("find . -name '*.py' | wc -l", "grep -rn TODO .", "rg API_KEY"),
    *("rm -rf node_modules", "rm -rf src/legacy", "find . -name '*.pyc' -delete"),
    "rm packages/part1/unit100/*",
]
NEED_A_STATUS = [
    *("git add -A", "git commit -m wip", "git commit -am wip", "git add -A && git commit -m wip"),
    *("git reset --hard", "git reset --hard HEAD~1", "git checkout -- .", "git restore ."),
    *("git stash", "git clean -fdx", "git reset --hard && git clean -fd"),
    *("rm -rf packages", "rm -rf packages/*", "git rm -rf packages", "mv packages libraries"),
]
TURNS = 9
MORE_SECRETS = 'secret-files.paths = ["config/prod.yml", "*.secret", "~/vault/**"]'


def big_inputs(made):
    (argv,) = made.installed("PreToolUse", "Bash")
    calls = {name: call for name, (call, _) in WITHIN_LIMITS.items()} | PAST_LIMITS
    for name, (tool, given) in calls.items():
        payload = json.dumps(
            made.payload("PreToolUse", **tool_call(tool, **made.fill(given)))
        ).encode()
        start = time.perf_counter()
        mib, printed = peak_mib(made, argv, payload)
        print(f"{name:34}{time.perf_counter() - start:6.2f} s{mib:6.0f} MiB  {verdict(printed)}")


def verdict(printed):
    answer = json.loads(printed or "{}").get("hookSpecificOutput", {})
    return answer.get("permissionDecision", "pass")


def command_jobs(made, argv, commands=COMMANDS):
    return {
        text: partial(made.fire, argv, "PreToolUse", **tool_call("Bash", command=text))
        for text in commands
    }


def wall_and_cpu(job):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    return seconds(job), used() - before


def beside_git_status(made, title):
    """Each run of the hook is divided by a `git status` just before it, under the same load."""
    (guard,) = made.installed("PreToolUse", "Bash")
    status = partial(made.git, "status")
    settle(made)
    print(f"\n{title:34}{'time':>9}{'ratio':>7}{'CPU':>7}")
    for name, job in command_jobs(made, guard, NEED_A_STATUS).items():
        said = verdict(job().stdout)
        turns = [(*wall_and_cpu(status), *wall_and_cpu(job)) for _ in range(TURNS)]
        rows = [(wall, wall / git, cpu / git_cpu) for git, git_cpu, wall, cpu in turns]
        wall, ratio, cpu = map(statistics.median, zip(*rows))
        print(f"{name:34}{wall * 1000:6.0f} ms{ratio:7.2f}{cpu:7.2f}  {said}")


def verdicts_that_need_a_status(made):
    (made.project / "packages/part0/unit0/file0.js").write_text("edited\n")
    (made.project / "src/wip.py").write_text("edited\n")
    beside_git_status(made, "With someone's edits")
    made.git("checkout -- packages src")
    beside_git_status(made, "With none")


def timings(made):
    (guard,), (stop,) = made.installed("PreToolUse", "Bash"), made.installed("Stop")
    (start,) = made.installed("SessionStart", "startup")
    jobs = {"git status itself": lambda: made.git("status"), **command_jobs(made, guard)}
    jobs["Stop"] = lambda: made.fire(stop, "Stop", prompt_id=str(time.time_ns()))
    jobs["SessionStart"] = lambda: made.fire(start, "SessionStart", session_id=str(time.time_ns()))
    return {name: median_seconds(job) for name, job in jobs.items()}


def fill(folder, count):
    for number in range(count // 20):
        below = folder / f"part{number // 100}" / f"unit{number}"
        below.mkdir(parents=True)
        for name in range(20):
            (below / f"file{name}.js").write_text("x\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="another hook's command, timed in the large repository")
    peer = parser.parse_args().peer
    with protected() as made:
        big_inputs(made)
        (made.project / ".claude/guardpack.toml").write_text(
            "uncommitted-changes.every_turn = true"
        )
        small = timings(made)
        fill(made.project / "packages", 100_000)
        fill(made.project / "node_modules", 200_000)
        made.git("config gc.auto 0", "add packages", "commit -q -m big")
        settle(made)
        os.sync()  # or the kernel's writing competes with the first rows
        peer_jobs = command_jobs(made, ["/bin/sh", "-c", peer]) if peer else {}
        print(f"\n{'':34}{'small':>9}{'large':>9}{'peer' if peer else '':>9}")
        for name, taken in timings(made).items():
            row = [small[name], taken]
            row += [median_seconds(peer_jobs[name])] if name in peer_jobs else []
            print(f"{name:34}" + "".join(f"{each * 1000:6.0f} ms" for each in row))
        made.git("add .claude", "commit -q -m policy")
        verdicts_that_need_a_status(made)
        (made.project / ".claude/guardpack.toml").write_text(MORE_SECRETS)
        (guard,) = made.installed("PreToolUse", "Bash")
        taken = median_seconds(command_jobs(made, guard)["grep -rn TODO ."])
        print(f"\n{'the grep, with secret-files.paths':43}{taken * 1000:6.0f} ms")


if __name__ == "__main__":
    main()
