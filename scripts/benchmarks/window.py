"""The window: what playing costs, and the memory and speed of its history."""
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import PAL_RATE, thread_seconds

PLAY_SECONDS, HISTORY_SECONDS, JUMPS = 20, 40, 60


@contextmanager
def window(binary: Path, media: str | Path) -> Iterator["subprocess.Popen[str]"]:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
        player = subprocess.Popen([binary, media, "--presenter", "software"], env=environment, text=True,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        try:
            yield player
            if player.poll() is not None:
                raise SystemExit("the window closed early")
        finally:
            player.terminate()
            player.wait()


def shares(binary: Path, media: str | Path) -> tuple[float, float]:
    """Of a core at real speed: for the machine, and for the first thread, which presents the pictures."""
    with window(binary, media) as player:
        time.sleep(8)
        before = thread_seconds(player.pid)
        time.sleep(PLAY_SECONDS)
        spent = {int(path.name): seconds - before.get(path, 0) for path, seconds in thread_seconds(player.pid).items()}
    presenting = spent.pop(player.pid)
    return sum(spent.values()) / PLAY_SECONDS, presenting / PLAY_SECONDS


def playing(binary: Path, programs: list[Path], older: Path | None) -> None:
    loads: list[str | Path] = ["demo", *programs]
    for media in loads:
        machine, presenting = shares(binary, media)
        ratio = f"; {(machine + presenting) / sum(shares(older, media)):.2f} times the other build" if older else ""
        print(f"window, {Path(media).name}: {machine:.1%} of a core, "
              f"and {presenting:.1%} to present in software{ratio}")


def ask(player: "subprocess.Popen[str]", command: str) -> str:
    """The reply of the prompt that F8 opens in the terminal."""
    assert player.stdin and player.stdout
    print(command, "echo END", sep="\n", file=player.stdin, flush=True)
    return "".join(iter(player.stdout.readline, "END\n"))


def number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    if not found:
        raise SystemExit(f"no {pattern!r} in {text!r}")
    return int(found[1])


def kilobytes(player: "subprocess.Popen[str]", figure: str) -> int:
    return number(rf"{figure}:\s+(\d+)", Path(f"/proc/{player.pid}/status").read_text())


def history(binary: Path, programs: list[Path]) -> None:
    """Plays in fast forward, and then jumps to random moments of the timeline. A jump is timed in CPU time."""
    loads: list[str | Path] = ["demo", *programs]
    for media in loads:
        with window(binary, media) as player:
            focus = ["search", "--sync", "--name", "Spellbound", "windowfocus", "--sync"]
            subprocess.run(["xdotool", *focus], check=True)
            time.sleep(1)
            start = kilobytes(player, "VmRSS")
            subprocess.run(["xdotool", "keydown", "Tab", "sleep", str(HISTORY_SECONDS), "keyup", "Tab"], check=True)
            peak = (kilobytes(player, "VmHWM") - start) // 1024
            subprocess.run(["xdotool", "key", "F8"], check=True)
            said = ask(player, "history")
            first, last = number(r"timeline begins in frame (\d+)", said), number(r"This is frame (\d+)", said)
            registers = ask(player, "regs")
            now = number(r"(\d+) instructions", registers) + number(r"(\d+) cycles", registers) + last
            times, chance = [], random.Random(1)
            for _ in range(JUMPS):
                moment = int(now * chance.uniform((first + last) / 2 / last, 1))
                # The panels' questions about the last jump end first.
                time.sleep(0.3)
                before = thread_seconds(player.pid)
                # Its first line comes once it has arrived, and before the panels begin to ask about the new frame.
                assert player.stdin and player.stdout
                print(f"goto {moment}", file=player.stdin, flush=True)
                player.stdout.readline()
                spent = {path: it - before.get(path, 0) for path, it in thread_seconds(player.pid).items()}
                ask(player, "history")
                times.append(sum(it for path, it in spent.items() if int(path.name) != player.pid) * 1000)
        print(f"history, {Path(media).name}: the process grows by {peak} MB in {last} frames, of which the timeline "
              f"has the last {(last - first) / PAL_RATE:.0f} s; a jump takes {statistics.median(times):.0f} ms, "
              f"and {max(times):.0f} ms at worst")
