"""Runs each job on standard input in a fork, which may be killed or short of room.

The slow imports are paid once, in a process that has run nothing and so is safe to fork.
"""

import errno
import gc
import importlib
import json
import os
import resource
import signal
import sys
import traceback

from faultlore.cli import main
from faultlore.workspace import Workspace

PRELOADED = """
    pandas openpyxl duckdb scipy.cluster.hierarchy faultlore.reason faultlore.workspace.codes
    faultlore.workspace.correcting faultlore.workspace.summary faultlore.workspace.exports
    faultlore.validate.validation faultlore.report.charts faultlore.report.chronicles
"""
CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.utime"}


def run(job):
    """A step is a call that changes a file or a folder, or the one after a rename."""
    steps, is_renamed = 0, False

    def watch(event, arguments):
        nonlocal steps, is_renamed
        writes = event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and job.get("read_only"):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS), arguments[0])
        if writes or is_renamed:
            steps, is_renamed = steps + 1, event == "os.rename"
            if steps == job.get("kill_at"):
                os.kill(os.getpid(), signal.SIGKILL)

    os.chdir(job["folder"])
    if "room" in job:
        resource.setrlimit(resource.RLIMIT_FSIZE, (job["room"], job["room"]))
    sys.addaudithook(watch)
    status = 0
    try:
        if job["command"].startswith("plant."):
            eval(job["command"], {"plant": Workspace(), **vars(sys.modules["faultlore.report"])})
        else:
            main(job["command"].split())
    except SystemExit as ended:
        status = ended.code or 0
    except Exception:
        traceback.print_exc()
        status = 70
    gc.collect()  # as the end of a process would
    print(f"\0{steps}", end="", file=sys.stderr, flush=True)
    os._exit(status)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    for name in PRELOADED.split():
        importlib.import_module(name)
    gc.freeze()
    gc.set_threshold(200_000, 20, 100)
    for line in sys.stdin:
        reading, writing = os.pipe()
        if not (child := os.fork()):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(writing, 2)
            run(json.loads(line))
        os.close(writing)
        with os.fdopen(reading) as pipe:
            err, _, steps = pipe.read().partition("\0")
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        print(json.dumps({"status": status, "err": err, "steps": int(steps or 0)}), flush=True)
