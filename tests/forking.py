"""Run the command in a process of its own, forked from one that has imported it already.

The Hub's library reads its variables when it is imported, so this module must not import it.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__, "tokenprism.cli"])


def run(arguments, stdin, env):
    with TemporaryDirectory() as folder:
        out, errors = Path(folder) / "out", Path(folder) / "errors"
        source, sink = _CONTEXT.Pipe(duplex=False)
        process = _CONTEXT.Process(target=_command, args=[arguments, env, source, out, errors])
        process.start()
        source.close()
        with sink, open(sink.fileno(), "wb", closefd=False) as pipe:
            pipe.write(stdin)
        process.join()
        return CompletedProcess(arguments, process.exitcode, out.read_bytes(), errors.read_bytes())


def _command(arguments, env, source, out, errors):
    from tokenprism.cli import main

    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:], sys.stdin = arguments, open(source.fileno(), closefd=False)  # noqa: SIM115
    for stream, file in ((sys.stdout, out), (sys.stderr, errors)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), stream.fileno())
    main()
