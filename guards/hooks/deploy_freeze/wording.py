"""The English in which people ask for a deployment, and in which they only mention one."""

from __future__ import annotations

import re


def _any(words: str) -> str:
    """Return a pattern for any of these whole words. `_` is a space inside a phrase."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + r")(?![\w/(-]|\.\w)"


_GAP = r"(?:\S+ ){0,6}?"
_DETERMINER = _any("an? the this that these those our my your another all any")
_VERB = _any("(?:re-?)?(?:deploy|releas|publish|shipp?)(?:e|ing)?")
_DONE = _any("(?:re-?)?deployed released published shipped rolled_out live")
_DEPLOYMENT = _any("(?:re-?)?deploy(?:ment)?s? releases? roll-?outs? publish(?:ing)? go-live")
_SERVED = _any(r"""
    prod production staging live pre-?prod canary clusters? servers? customers users everyone
    npm pypi crates\.io rubygems maven nuget docker_?hub registry app_store play_store testflight
    vercel netlify heroku fly(?:\.io)? cloudflare cloud_run lambda kubernetes k8s github_pages
""")
# What may follow the noun that an order is about. After any other word it is part of a name, as
# in "the deploy logs" and "production settings".
_ENDS = (
    r"(?=\W*$| v?\d| "
    + _any("""
    to of for on from in with using via at by as after before once when if now again today tonight
    asap please pls right immediately too anyway already first instead this scripts? workflow
    pipeline job command environment env site clusters? servers? store central
    """)
    + ")"
)
_THING = _any(r"""
    notes? branch(?:es)? logs? docs? documentation guide checklist plan process status history
    config(?:uration)? keys? tokens? button steps? stages? tests? dates? schedule manager freeze
    window mode times? errors? failures? announcement previews? frequency
""")
PREDICATE = _any(r"""
    is are was were has have had does did will won't isn't doesn't didn't can't keeps? seems? looks?
    fails? failing broke breaks crashes hangs takes took went works needs? should throws? returns?
    gets? got shows? says uses runs \w{2,}[^e\W]ed
""")

POLITENESS = re.compile(
    "(?:"
    + _any(r"""
    please pls plz kindly ok(?:ay)? yes yeah yep sure alright great good cool thanks hey hi claude
    now just also so then next finally first lastly afterwards? quickly immediately manually
    actually simply lgtm let'?s let_us go_ahead(?!_with) go(?!_live|_ahead) feel_free_to mind
    (?:can|could|would|will)_(?:you|u|we) (?:i|we)(?:'d|_would)?_(?:need|want|like|have)(?:_you)?_to
    you_(?:can|may|should|must|need_to) (?:it'?s_)?time_to need_to try(?:_to)? proceed_to help_me
    make_sure(?:_to|_you|_we)? (?:don'?t|do_not)_forget_to remember_to be_sure_to ready_to
    why_don'?t_(?:you|we) (?:i_think_)?we_(?:can|should|must) we'?re_good_to
    your_(?:task|job|goal)_is_to (?:use|run)(?:_\S+){1,4}?_to(?=_(?:re)?deploy|_publish|_release)
    """)
    + " ?)*"
)
# "When the tests pass deploy it", with no comma. "When we deploy it" is no order.
CONDITION = re.compile(
    _any("if when once after as_soon_as")
    + rf" (?!{_any('is was did does will should can do')})(?:\S+ ){{0,8}}?"
    + rf"(?!{_any('i we you they to not never ever can will last next')}|{_DETERMINER})\S+ "
    + rf"(?={_VERB}(?:$| {_any('it this the to')}))"
)
# What follows one of these in a sentence describes, forbids or wonders. It does not ask.
ASIDE = re.compile(
    "^"
    + _any(r"""
    why how what what's which where who should shall is are was were did does has do_(?:i|we|you)
    can_i don'?t do_not never no_need i'll we'll (?:i|we|they)_(?:usually|always|normally)
    """)
    + r"|\b"
    + _any(r"""
    how_(?:to|we|i) should can will would able_to (?:let|allow)s?_\w+s
    (?:script|workflow|job|pipeline|action|command|step|target|way|me|option|button)_to
    """)
)
ORDER = re.compile(_VERB + " ?(.*)")
OBJECT = re.compile(rf"{_DETERMINER}|{_any('it to when once if after what everything')}")
# "Release notes are…" and "deploy failed" open with a noun.
NOUN_USE = re.compile(rf"{_THING}(?! to )|{PREDICATE}(?! \S+ to )|(?:\S+ ){{1,2}}?{PREDICATE}")
OTHER_SENSE = re.compile(
    r"(?:\S+ ){0,3}?"
    + _any("""
    locks? mutex(?:es)? semaphores? connections? memory resources? handles? buffers? sockets? ports?
    leases? gil pointers? references? events? messages? metrics? payloads? topics? queues?
    channels? notifications? orders? parcels? mouse
    """)
    + rf"|.* {_any('inside as_part_of in with')} the {_any('wheel package bundle binary tarball')}"
)
PHRASE = re.compile(
    "|".join(
        [
            rf"roll(?:ing)? {_GAP}out\b|rollout\b|promote {_any('it this that')}$",
            _any("push promote upload send move get put apply sync launch submit roll bump take")
            + rf" {_GAP}{_any('to into in on onto')} (?:the |our |all )?{_SERVED}{_ENDS}",
            rf"go live\b|{_any('get push put')} {_GAP}out the door",
            _any("get have make take push put (?:i|we)(?:'d|_would)?_(?:need|want|like)")
            + rf" {_GAP}{_DONE}{_ENDS}",
            rf"{_GAP}{_any('needs?_to has_to must')} "
            + rf"(?:(?:be|go|get) {_DONE}|go out|(?:be|go) (?:to|in|on) {_SERVED}){_ENDS}",
            _any(r"""
            cut do make(?!_the_\S+_\S) create start trigger kick_off run re-?run retry perform
            execute launch push initiate begin finish resume redo tag issue put_out
            (?:go_ahead|proceed|continue)_with get_an? (?:i|we)_(?:need|want)_an?
            """)
            + rf" (?:{_DETERMINER} )?(?:(?!{_any('for of to on in about with from')})\S+ ){{0,2}}"
            + _DEPLOYMENT
            + _ENDS,
            rf"{_any('update upgrade')} (?:the |our )?{_any('prod production')}{_ENDS}",
        ]
    )
)
AUTHORING = re.compile(
    _any("write add create make build generate implement design set_up")
    + r" an? .*\b(?:script|workflow|pipeline|job|action|command)\b"
)
# A Kubernetes Deployment is a file to write, unless it is created somewhere.
MANIFEST = re.compile(r"create an? (?:\w+ )?deployment(?: for|$)")
REHEARSAL = re.compile(r"\b" + _any(r"dry[-\s]run locally (?:to|on)_localhost"))
