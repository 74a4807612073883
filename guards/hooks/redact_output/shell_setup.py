"""Has the agent's shell mask the output that no hook can replace: a failure's, and a stream's.

The shell writes to a file that the client reads once it has exited, so the file is rewritten on the
way out. A success starts no process here, as its result goes through `after_tool`.
"""

from __future__ import annotations

import os
import sys

from ...base import disk, files
from ...base.text import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.call import Call

# A command may export others, and they decide where the runtime finds its cache, state and git.
PINNED_VARIABLES = ("HOME", "PATH", disk.STATE_VARIABLE)

END_OF_STREAM = "guardpack-end-of-stream"

# For bash and zsh. Every layer has a copy, and any copy may be read twice.
SCRIPT = r"""# guardpack: masks secrets in output that its hooks cannot replace.
if [ -n "${ZSH_VERSION-}" ]; then
    _guardpack_shell=${ZSH_ARGZERO:-zsh} _guardpack_script=${ZSH_EXECUTION_STRING-}
else
    _guardpack_shell=${BASH-} _guardpack_script=${BASH_EXECUTION_STRING-}
fi
# Only the client's own shell has the line that names this file among its arguments.
case $_guardpack_script in *"/guardpack-@LAYER@"*) ;; *) return 0 ;; esac
[ -z "${_guardpack_read_@LAYER@-}" ] || return 0
_guardpack_read_@LAYER@=1 _guardpack_folder=$PWD

_guardpack_@LAYER@() { @MASKER@ "$_guardpack_folder"; }
_guardpack_in_child() {
    "$_guardpack_shell" -c "_guardpack_read_@LAYER@=1; $_guardpack_script"
}

# The client passes on a stream line by line. A marker ends it, as a background job may keep the
# pipe open. If the masker does not exit 42, as the runtime does, the loop takes over.
if [ -S /dev/fd/1 ] || [ -p /dev/fd/1 ]; then
    set -o pipefail
    { _guardpack_in_child; _guardpack_status=$?; echo @END@; exit $_guardpack_status; } | {
        _guardpack_@LAYER@ 2>/dev/null
        [ $? = 42 ] || while IFS= read -r line; do
            case $line in *@END@) printf %s "${line%@END@}"; break ;; esac
            printf '%s\n' "$line"
        done
        command cat <&0 >/dev/null 2>&1 &
    }
    exit
fi
[ -f /dev/fd/1 ] || return 0

# After a signal, bash's status may be 0. But a success ends in an `exit`, or in the client's own
# `pwd -P >| FILE`. The first answer stands, as the command's own trap may go on to call `exit`.
_guardpack_killed() {
    [ -n "${BASH_VERSION-}" ] || return 1
    [ -z "${_guardpack_was_killed-}" ] || return 0
    [ -z "${_guardpack_exits+set}" ] || return 1
    case $BASH_COMMAND in exit | "exit "* | "builtin exit"* | "command exit"*) return 1 ;; esac
    set -- "${_guardpack_script##*pwd -P >| }"
    case $1 in /*) [ ! -s "$1" ] && _guardpack_was_killed=1 ;; *) return 1 ;; esac
}

# Takes the exit status, and returns it.
_guardpack_mask() {
    if { [ "$1" != 0 ] || _guardpack_killed; } && [ "${BASH_SUBSHELL:-$ZSH_SUBSHELL}" = 0 ] &&
        [ -s "/dev/fd/$_guardpack_output" ]; then
        for _guardpack_masker in "${_guardpack_maskers[@]}"; do
            "$_guardpack_masker" <&"$_guardpack_output" >/dev/null || :
        done
    fi
    return "$1"
}

# The output gets a descriptor of its own, as a command may exit with stdout in a user's file.
if [ -n "${_guardpack_output-}" ]; then
    :
elif [ -n "${ZSH_VERSION-}" ]; then
    emulate zsh -c 'exec {_guardpack_output}>&1'
    _guardpack_exit() { { _guardpack_mask "$?" || :; } 2>/dev/null; }
    zshexit_functions+=(_guardpack_exit)
    # SIGTERM skips those. Without the option, the trap would wait for the running program.
    setopt traps_async
    trap '[ "$ZSH_SUBSHELL" = 0 ] || exit 143 # a pipeline inherits the trap
        { _guardpack_mask 143 || :; } 2>/dev/null; trap - TERM; kill $$' TERM
else
    _guardpack_output=213
    exec 213>&1
    # bash has one EXIT trap, so the command's own goes inside ours. It may print, exit or kill.
    _guardpack_trap() {
        if [ -z "$1" ]; then
            builtin trap '{ _guardpack_mask "$?" || :; } 2>/dev/null' EXIT
        else
            builtin trap '{ _guardpack_before "$?" && :; } 2>/dev/null; '"$1"'
                { _guardpack_mask "$_guardpack_status" || :; } 2>/dev/null' EXIT
        fi
    }
    _guardpack_before() {
        _guardpack_status=$1
        shopt -qo posix || function exit {
            { _guardpack_mask "${1-$_guardpack_status}" || :; } 2>/dev/null
            builtin exit "$@"
        }
        _guardpack_mask "$1"
    }
    shopt -qo posix || function trap {
        builtin trap "$@" && {
            [ "${1-}" != -- ] || shift
            case ${1--p} in -[lpP]*) return 0 ;; esac
            [ $# != 1 ] || set -- - "$1"
            local action=$1 signal
            [ "$action" != - ] || action=
            shift
            for signal; do
                case $signal in
                0 | [Ee][Xx][Ii][Tt]) [ "$BASH_SUBSHELL" != 0 ] || _guardpack_trap "$action" ;;
                # Undo what being inside this function does to these.
                ERR | DEBUG) builtin trap -- "${action:-:}" "$signal" ;;
                RETURN) builtin trap -- "case \${FUNCNAME-} in trap) ;; *) $action
                    esac" RETURN ;;
                esac
            done
        } 2>/dev/null
    }
    # Printing to a closed descriptor fails only if another hook has set a trap, which is kept.
    if shopt -qo posix || builtin trap -p EXIT >&- 2>&-; then
        _guardpack_trap ""
    else
        eval "$(builtin trap -p EXIT)"
    fi
    # Once bash has read a start-up file, $BASH_COMMAND forgets an `exit`, so that leaves a note. An
    # alias, unlike a function, keeps $?, $@ and the trace. It would break `exit() {`.
    case $_guardpack_script in
    *"exit()"* | *"exit ()"*) ;;
    *[![:alnum:]_./-]exit[![:alnum:]_./-]*) alias exit='exit ${_guardpack_exits:=}' ;;
    esac
fi
_guardpack_maskers+=(_guardpack_@LAYER@)

# No trap outlives `exec PROGRAM`, and the real `trap` would replace ours. A command with either
# gets a shell of its own.
case $_guardpack_script in *"exec "* | *" trap "*)
    case $_guardpack_script in
    *[![:alnum:]\ _-]"exec "[!0-9\<\>\&{]* | *[\;\&\|{\ ]" exec "[!0-9\<\>\&{]* | \
        *"then exec "* | *"else exec "* | *"builtin trap "* | *"command trap "*)
        _guardpack_in_child
        exit ${_guardpack_exits:=}
        ;;
    esac
    ;;
esac
"""


def install(call: Call) -> None:
    """Write the script beside the file that the client runs before each command, and name it there.

    The client copies that file into the shell's arguments, where `pkill -f` would match its words.
    """
    setup, layer = call.request.shell_setup, call.layer
    path = f"{os.path.dirname(setup)}/guardpack-{layer.name}"
    script = SCRIPT.replace("@LAYER@", layer.name).replace("@END@", END_OF_STREAM)
    files.replace(path, os.fsencode(script.replace("@MASKER@", _masker(call))))
    line = os.fsencode(f"\n[ ! -r {quote(path)} ] || . {quote(path)}\n")
    if line not in (files.read(setup) or b""):
        with open(setup, "ab") as file:
            file.write(line)


def _masker(call: Call) -> str:
    pinned = [f"{name}={quote(os.environ.get(name, ''))}" for name in PINNED_VARIABLES]
    launcher = quote(call.layer.bundle + "/launch.py")
    if call.layer.spare:
        spare = quote(call.layer.spare + "/launch.py")
        launcher = f'"$([ -f {launcher} ] && printf %s {launcher} || printf %s {spare})"'
    arguments = ["output", call.layer.name, call.request.session, call.workspace.start]
    return " ".join(
        [*pinned, quote(disk.real(sys.executable)), "-IS", launcher, *map(quote, arguments)]
    )
