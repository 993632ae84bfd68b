"""Runs a command, and ends it and all that it started once gridlab says so or is gone.

Our standard error is a pipe whose other end gridlab holds, so this works even if gridlab is
killed, and whatever the script is busy with. It is run as a file, and imports nothing of
gridlab's. Its arguments are the temporary folder of the record, and then the command.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

GRACE = 3.0  # seconds for an interrupted script to close its files


def main() -> None:
    flags = 0
    if sys.platform == "win32":
        _join_a_job_that_ends_with_us()
        flags = 0 if os.isatty(0) else subprocess.CREATE_NO_WINDOW
    elif sys.platform == "linux":
        set_child_subreaper = 36  # a process whose parent has ended becomes our own child
        ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)
    try:
        child = subprocess.Popen(
            sys.argv[2:], stdout=sys.stdout, stderr=sys.stdout, creationflags=flags
        )
    except OSError as error:
        print(f"{sys.argv[2]}: {error.strerror}")
        return
    is_abandoned = threading.Event()
    started: list[psutil.Process] = []
    threading.Thread(target=_listen, args=(child, is_abandoned, started), daemon=True).start()
    child.wait()
    for process in started + psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
    if is_abandoned.is_set():  # nobody is left to read the record
        shutil.rmtree(sys.argv[1], ignore_errors=True)
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _listen(
    child: "subprocess.Popen[bytes]", is_abandoned: threading.Event, started: list[psutil.Process]
) -> None:
    if not os.read(sys.stderr.fileno(), 1):
        is_abandoned.set()
    started += psutil.Process().children(recursive=True)
    if sys.platform != "win32":
        child.send_signal(signal.SIGINT)  # as Ctrl+C would
        threading.Event().wait(GRACE)
    child.kill()


if sys.platform == "win32":
    from ctypes import wintypes

    def _join_a_job_that_ends_with_us() -> None:
        extended_limits, kill_on_job_close = 9, 0x2000
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
        limits[4] = kill_on_job_close  # its LimitFlags
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, wintypes.HANDLE(kernel.GetCurrentProcess()))


if __name__ == "__main__":
    main()
