"""Does the state's jobs, such as an export, in a thread, so that keys are answered meanwhile."""

from collections.abc import Callable
from threading import Thread

from xortui.engine.errors import InputError
from xortui.files.storage.state_folder import report_fault
from xortui.ui.state import Action, Job, State
from xortui.ui.state.dialogs import Notice


def outcome(job: Job) -> Notice:
    """Does the job, and says how it went."""
    try:
        return Notice(job.work(), "good")
    except InputError as error:
        return Notice(str(error), "bad")
    except Exception as error:
        return Notice(f"That failed, through a fault in xortui. {report_fault(error)}", "bad")


def finished(state: State, job: Job, notice: Notice) -> State:
    left = tuple(each for each in state.saving.jobs if each is not job)
    return state.but(jobs=left, notice=notice)


class Worker:
    """Takes one job at a time, so that two writes to one file land in the order asked."""

    def __init__(self) -> None:
        self._job: Job | None = None
        self._thread: Thread | None = None
        self._outcome = Notice("")

    def note(self, state: State, deliver: Callable[[Action], object]) -> None:
        """Starts the next job. `deliver` is called, from the thread, with the change to make."""
        if not state.saving.jobs or state.saving.jobs[0] is self._job:
            return
        self._job = job = state.saving.jobs[0]

        def work() -> None:
            self._outcome = notice = outcome(job)
            deliver(lambda state: finished(state, job, notice))

        self._thread = Thread(target=work, daemon=True)
        self._thread.start()

    def wait_for(self, job: Job) -> Notice:
        """Finishes a job that was still to do when the app closed."""
        if job is not self._job or not self._thread:
            return outcome(job)
        self._thread.join()
        return self._outcome
