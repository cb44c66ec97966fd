"""Waiting out a server that is down, for the worker and the bot. It needs tenacity."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential

from .errors import ScorerUnavailableError, StoreUnavailableError

Result = TypeVar("Result")


def is_outage(error: BaseException) -> bool:
    return isinstance(error, ScorerUnavailableError | StoreUnavailableError)


async def outlast(
    call: Callable[[], Awaitable[Result]],
    may_pass: Callable[[BaseException], bool],
    note: Callable[[BaseException, int], None],
    pauses: tuple[float, float],
) -> Result:
    """Try until it works. `note` gets each failure and its number.

    The pause doubles from the first of `pauses` up to the second, in seconds.
    """

    def before_sleep(state: RetryCallState) -> None:
        if state.outcome and (error := state.outcome.exception()):
            note(error, state.attempt_number)

    # tenacity awaits only what it can tell is a coroutine function.
    async def attempt() -> Result:
        return await call()

    retrying = AsyncRetrying(
        retry=retry_if_exception(may_pass),
        wait=wait_exponential(*pauses),
        before_sleep=before_sleep,
    )
    result: Result = await retrying(attempt)
    return result
