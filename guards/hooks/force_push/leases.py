"""Judges one push. A lease must let an honest force through, and never a commit that is unseen."""

from __future__ import annotations

from ...base import wildcards
from ...base.lazy import lazy
from ...base.limits import Unchecked
from ...base.text import quote
from ...config.policy import RecipeData
from ...engine.messages import subject
from ...model.reply import Finding
from ...model.words import OPAQUE, readable
from ...workspace import history
from .destinations import HEADS, TAGS, Destinations, Update

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...programs.git.invocation import Git

LEASE, IF_INCLUDES = "--force-with-lease", "--force-if-includes"


class Refused(Exception):
    def __init__(self, rule: str, would: str, **way_out: Any) -> None:
        self.rule, self.would, self.way_out = rule, would, way_out


class Judged:
    """A `refusal` stops the push. Otherwise `leases` are the flags to put in place of its force."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self._where = Destinations(git)
        self.leases: list[str] = []
        self.refusal: Finding | None = None
        try:
            self._judge_if_git_can()
        except Refused as refused:
            message = f"{subject(git.command)} would {readable(refused.would)}."
            self.refusal = Finding(refused.rule, message, command=git.command, **refused.way_out)

    def _judge_if_git_can(self) -> None:
        try:
            self._judge()
        except Unchecked:  # a protected branch that the command names needs no git
            options = self.git.options
            for spec in options.operands[1:]:
                branch = spec.lstrip("+").rpartition(":")[2].removeprefix(HEADS)
                destroys = spec.startswith(("+", ":")) or options.has("-f --force -d --delete")
                if destroys and self._is_listed(branch):
                    would = f"force-push or delete the protected branch {branch}"
                    raise Refused("protected-branch", would) from None
            raise

    def _judge(self) -> None:
        where, options = self._where, self._where.options
        if where.mirrors:
            would = f"make {where.remote} a mirror, which forces and deletes its branches"
            raise Refused("protected-branch", would)
        updates = list(where.updates())
        forces_all = options.has("-f --force")
        configured = [each for each in updates if each.source and where.is_forced_by_config(each)]
        for update in updates:
            is_forced = forces_all or update.plus or self._has_lease(update) or update in configured
            if (is_forced or not update.source) and self._is_protected(update.branch):
                verb = "force-push" if update.source else "delete"
                raise Refused("protected-branch", f"{verb} the protected branch {update.branch}")
        if configured:
            would = f"force with no lease, because of the `+` in remote.{where.remote}.push"
            advice = "Name each ref as `SOURCE:DESTINATION`, to which that setting does not apply."
            raise Refused("force-push-unsure", would, advice=advice)
        for update in updates:
            if not update.source:
                self._check_deletion(update)
        forced = [update for update in updates if update.source and (forces_all or update.plus)]
        leases = dict.fromkeys(self._lease(update) for update in forced)
        plain = [lease for lease in leases if ":" not in lease]
        if leases and forces_all and len(plain) == len(leases):
            self.leases = [LEASE, IF_INCLUDES]
        else:
            self.leases = [*leases, IF_INCLUDES] if plain else [*leases]

    def _has_lease(self, update: Update) -> bool:
        for flag, value in self._where.options.flags:
            is_lease = len(flag) > len("--force-") and LEASE.startswith(flag)
            covers = not value or value.partition(":")[0] in (update.branch, update.destination)
            if is_lease and covers:
                return True
        return False

    def _is_protected(self, branch: str) -> bool:
        where = self._where
        prefix = f"refs/remotes/{where.remote}/"
        default = where.refs.get(prefix + "HEAD", "").removeprefix(prefix)
        return bool(branch) and (branch == default or self._is_listed(branch))

    def _is_listed(self, branch: str) -> bool:
        listed = [
            *RecipeData("force-push")["protected_branches"],
            *self.git.workspace.policy.options("force-push")["protected_branches"],
        ]
        return wildcards.matches_any(listed, branch)

    def _tracking(self, update: Update, verb: str) -> str:
        where = self._where
        if update.destination == OPAQUE or OPAQUE in where.remote:
            would = f"{verb} a branch that cannot be told from here"
            raise Refused("force-push-unsure", would, advice="Write out the remote and the branch.")
        tracking = where.tracking_ref(update.destination) if update.branch else None
        if tracking is None:
            name = update.destination.removeprefix(HEADS)
            would = f"{verb} {name} on {where.remote}, and no tracking ref tells what is there now"
            raise Refused("force-push-untracked", would)
        return tracking

    def _lease(self, update: Update) -> str:
        where, repo = self._where, self.git.repo
        tracking = self._tracking(update, "force-push")
        seen = where.refs.get(tracking)
        if seen is None or repo is None:  # it holds only if the branch is new there
            return f"{LEASE}={update.branch}{'' if self._has_if_includes else ':'}"
        sources = where.branches if update.source in ("HEAD", "@") else [update.source]
        same_name = [source.removeprefix(HEADS) for source in sources] == [update.branch]
        has_reflog = same_name and repo.ask("rev-list", "--walk-reflogs", "-1", tracking, "--")
        if has_reflog and self._has_if_includes:
            return f"{LEASE}={update.branch}"
        # --force-if-includes is missing or would refuse an honest push, so the commit is named.
        creates = any(made.ref.startswith(HEADS) for made in self.git.refs.created)
        is_checked_out_now = same_name and update.destination not in where.refs and not creates
        held_by = [*(sources or ["HEAD"]), update.destination]
        if not is_checked_out_now and not history.once_held(repo, held_by, seen):
            name = tracking.removeprefix("refs/remotes/")
            would = f"overwrite commits on {name} that the local branch has never had"
            advice = f"Look at them with `git log {quote('..' + name)}`, and take them in."
            raise Refused("force-push-unsure", would, advice=advice)
        return f"{LEASE}={update.branch}:{seen}"

    @lazy
    def _has_if_includes(self) -> bool:
        """Whether git is 2.30 or later. An older one rejects the flag, and pushes nothing."""
        said = self.git.repo.git("version").split()[2:3] if self.git.repo else []
        numbers = [int(part) for part in "".join(said).split(".")[:2] if part.isdecimal()]
        return not numbers or numbers >= [2, 30]

    def _check_deletion(self, update: Update) -> None:
        where, repo = self._where, self.git.repo
        if update.destination in where.refs and update.destination.startswith(TAGS):
            return
        tracking = self._tracking(update, "delete")
        if repo is None or tracking not in where.refs:
            if update.destination in where.refs:
                return
            would = f"delete {update.branch} on {where.remote}, whose commits were never fetched"
            raise Refused("force-push-untracked", would, advice="Fetch it, and look at them.")
        going = [tracking, *self.git.refs.deleted]
        if count := history.commits_only_on(repo, tracking, going):
            name = tracking.removeprefix("refs/remotes/")
            would = f"delete {name}, with {history.commits(count)} found nowhere else"
            keep = f"{self.git.prefix()} branch {quote('archive/' + update.branch)} {quote(name)}"
            raise Refused("remote-branch-loss", would, first_step=keep)
