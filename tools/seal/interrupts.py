"""Makes every polite request to stop unwind the command, as Ctrl-C does, so that it tidies up."""

import signal

STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


def _interrupt(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def take_over() -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)


def status_of(interruption: KeyboardInterrupt) -> int:
    return 128 + int(interruption.args[0] if interruption.args else signal.SIGINT)
