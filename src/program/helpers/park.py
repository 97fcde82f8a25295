"""Gives a frozen script warm starts: `park.py OUT`. The messages are described in run/warm.rs.

This process imports the libraries that the script names, runs none of its code, and forks a copy
for an order. The copy does what the interpreter would do from the script's first line to its exit.
If the script leaves no trace beyond its own globals, that copy takes the next order too.
Costly work that a script does before anything can differ between its runs is done once, in this process.
"""

from __future__ import annotations

import sys

# The script's own modules lie beside this one, and must not stand in for those that it imports.
SCRIPTS_PATH = sys.path[:]
sys.path[:] = [folder for folder in sys.path if folder != sys.argv[1]]

import atexit
import builtins
import gc
import io
import marshal
import os
import resource
import struct
from _socket import socket
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType

# Importing `typing` would make every fork larger.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ORDER_HEAD, GREETING, REPLY = struct.Struct("3Q"), struct.Struct("2Q"), struct.Struct("5Q")
# What a copy tells its parent in their shared file: its CPU time so far, and if the script is untidy.
NOTE = struct.Struct("2Q")
ORDER_SIZE = 4096
HAS_PIPES = 2
BYTECODE_HEAD = 16
# The module `signal` would make every fork larger.
SIGKILL = 9
# Importing these does something, which every run has to do for itself.
NOISY = {"antigravity", "this", "__hello__", "__phello__", "idlelib", "tkinter", "turtle"}
# Exits with this if standard output cannot be flushed.
UNFLUSHED = 120
# This module, `main`, `serve` and `run` lie under the script on the stack.
OWN_FRAMES = 4
# A copy whose peak has grown by more is replaced, so that the next run is not charged for it.
MOST_GROWTH_KIB = 16 << 10
MAXRSS_PER_KIB = 1024 if sys.platform == "darwin" else 1
# Modules with no state but their attributes, which are compared, and what `Copy.reset` sets.
TIDY_MODULES = {
    "__future__", "array", "atexit", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal",
    "enum", "fractions", "functools", "gc", "heapq", "io", "itertools", "math", "mmap", "operator", "os",
    "random", "re", "statistics", "string", "sys", "time", "types", "typing",
}
# Of these modules' other functions and objects, some would let one run change the next.
TIDY_NAMES = {
    "os": """open read write fstat path environ getenv close _exit remove error urandom
        truncate link wait""",
    "sys": """stdin stdout stderr __stdin__ __stdout__ argv exit path setrecursionlimit
        getrecursionlimit set_int_max_str_digits implementation intern""",
    "time": "time time_ns perf_counter perf_counter_ns monotonic sleep",
    "gc": "disable enable collect",
}
# With only these modules, a script cannot reach files, the clock or chance unseen by `EarlyWork`.
WATCHED_MODULES = TIDY_MODULES | {"threading"}
# Any other audit event, such as that for opening a file, ends the early work.
STEADY_EVENTS = (
    "array.", "builtins.id", "code.", "compile", "exec", "function.", "object.", "sys._getframe",
)
# A script needs one of these names to make an object that may write as it is freed.
FINALISER_NAMES = {*io.__all__, "fdopen", "popen", "eval", "exec", "__del__"} - {"BytesIO", "StringIO"}
# A script's early work is done once if each of its first few runs costs more than this.
RUNS_TO_MEASURE, COSTLY_MICROS = 2, 5000
STREAMS = ("stdin", "stdout", "stderr")
ORDERS, REPLIES, SHARED, SOCKET = map(int, os.environ.pop("REFUTE_PIPES").split(","))


def preload(out: str, names: set[str]) -> None:
    """Imports what is slow to import and the same for every run."""
    standard = os.listdir(os.path.dirname(os.__file__))
    known = {*sys.builtin_module_names, *getattr(sys, "stdlib_module_names", ()), "numpy"}
    known.update(name.partition(".")[0] for name in standard)
    own = {name.partition(".")[0] for name in os.listdir(out)} - {"__main__"}
    for name in sorted(names & known - own):
        # If it fails, it fails again in the script, at the right line.
        try:
            __import__(name)
        except ImportError:
            continue
    sys.path[:] = SCRIPTS_PATH
    if not own.isdisjoint(sys.modules):
        sys.exit("a module of the script's has the name of one that is imported already")


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(it) for it in code.co_consts if isinstance(it, CodeType))
    return set(code.co_names).union(*inner)


def seems_tidy(code: CodeType, imports: set[str]) -> bool:
    """Whether the script keeps to what a copy can undo or notice. PyPy frees objects too slowly."""
    if not imports <= {*TIDY_MODULES} & sys.modules.keys() or sys.implementation.name != "cpython":
        return False
    # A module's name is also among those of the modules that import it.
    names = {it for it in names_in(code) if not it.endswith("__")} - imports - {"sys"}
    return "DefaultContext" not in names and all(
        isinstance(getattr(sys.modules[module], name, 0), (int, str, tuple))
        for module in imports & TIDY_NAMES.keys()
        for name in names - {*TIDY_NAMES[module].split()}
    )


def cpu_micros(usage: resource.struct_rusage) -> int:
    return int((usage.ru_utime + usage.ru_stime) * 1e6)


def freeze() -> None:
    """Hides the present objects from the collector, which in a copy would touch, and so copy, nearly every page."""
    getattr(gc, "freeze", gc.collect)()


def await_order(is_measuring: bool, early_micros: int = 0) -> tuple[bytes, bool, bool]:
    """Returns in each new copy: its first order, whether a copy proved untidy, and `is_measuring`.

    If it is still measuring and the first runs are all costly, it returns in this process, with no order.
    """
    is_untidy, costly_runs = False, 0
    while order := os.read(ORDERS, ORDER_SIZE):
        os.pwrite(SHARED, NOTE.pack(0, is_untidy), 0)
        child = os.fork()
        if child == 0:
            os.setsid()
            return order, is_untidy, is_measuring
        _, status, usage = os.wait4(child, 0)
        # Whatever the run left behind must not write into the next one's output.
        try:
            os.killpg(child, SIGKILL)
        except (ProcessLookupError, PermissionError):
            pass
        earlier, is_untidy = NOTE.unpack(os.pread(SHARED, NOTE.size, 0))
        micros = max(cpu_micros(usage) - earlier, 0) + early_micros
        os.write(REPLIES, REPLY.pack(status, micros, usage.ru_maxrss // MAXRSS_PER_KIB, 0, 0))
        # An order with a flag or an argument has more for the script than its standard input.
        is_measuring &= not earlier and not status and not any(order) and micros > COSTLY_MICROS
        costly_runs += 1
        if is_measuring and costly_runs == RUNS_TO_MEASURE:
            return b"", is_untidy, False
    os._exit(1)


class Copy:
    """What a process has to put back between two runs, as it was before the first."""

    def __init__(self, imports: set[str]) -> None:
        self.imports, self.path = imports, sys.path[:]
        self.files = [os.dup(number) for number in range(3)]
        self.socket = socket(fileno=SOCKET)
        # They are kept, as freeing them would flush them.
        self.streams: list[io.TextIOWrapper] = [getattr(sys, name) for name in STREAMS]
        self.recursion_limit = sys.getrecursionlimit() + OWN_FRAMES
        self.digits = getattr(sys, "get_int_max_str_digits", int)()
        modules = [sys.modules[name] for name in imports & sys.modules.keys() | {"sys", "builtins"}]
        values = [it for module in modules for it in vars(module).values()]
        # Only a class that is written in Python can be changed, and only such a one has this key.
        classes = [it for it in values if isinstance(it, type) and "__module__" in vars(it)]
        spaces = [*map(vars, modules + classes), vars(os.environ)["_data"]]
        self.watched = [(space, dict(space)) for space in spaces]

    def reset(self, order: bytes) -> None:
        sys.argv[1:] = [os.fsdecode(arg) for arg in order[ORDER_HEAD.size :].split(b"\0")[:-1]]
        sys.path[:] = self.path
        sys.setrecursionlimit(self.recursion_limit)
        getattr(sys, "set_int_max_str_digits", int)(self.digits)
        gc.enable()
        for name in "random", "numpy.random":
            if name.partition(".")[0] in self.imports and name in sys.modules:
                sys.modules[name].seed()
        if "decimal" in self.imports:
            sys.modules["decimal"].setcontext(sys.modules["decimal"].Context())
        for number, file in enumerate(self.files):
            os.dup2(file, number)
        if ORDER_HEAD.unpack_from(order)[0] & HAS_PIPES:
            # Files that arrive get the lowest free numbers.
            os.closerange(0, 2)
            self.socket.recvmsg(1, 64)
        self.set_streams([*map(reopened, range(3), self.streams)])

    def set_streams(self, streams: list[io.TextIOWrapper]) -> None:
        sys.stdin, sys.stdout, sys.stderr = streams
        vars(sys).update(zip(("__stdin__", "__stdout__", "__stderr__"), streams))

    def is_intact(self) -> bool:
        self.set_streams(self.streams)
        return all(space == original for space, original in self.watched)


class EarlyWork:
    """Parks this process again just before the script first does something that can differ between runs."""

    # The process's CPU time when the script began, until it has parked.
    began: int | None = None
    has_finalisers = False
    replaced: list[tuple[object, str, object, object]] = []  # noqa: RUF012

    @classmethod
    def begin(cls, has_finalisers: bool) -> None:
        # These functions raise no audit event.
        for module in filter(None, map(sys.modules.get, ("os", "time", "random"))):
            for name, value in [*vars(module).items()]:
                if isinstance(value, (BuiltinFunctionType, MethodType)):
                    # Like the original, a bound method takes no `self` if a class stores it.
                    cls.replace(module, name, MethodType(cls.call, value))
        # A new generator seeds itself, and a fork would mark a new thread as ended.
        for module_name, name in ("random", "Random"), ("threading", "Thread"):
            if kind := getattr(sys.modules.get(module_name), name, None):
                cls.replace(kind, "__init__", cls.before(kind.__init__))
        sys.addaudithook(cls.on_event)
        cls.has_finalisers = has_finalisers
        cls.began = cpu_micros(resource.getrusage(resource.RUSAGE_SELF))

    @classmethod
    def replace(cls, owner: object, name: str, value: object) -> None:
        cls.replaced.append((owner, name, getattr(owner, name), value))
        setattr(owner, name, value)

    @staticmethod
    def call(function: Callable[..., object], /, *args: object, **options: object) -> object:
        EarlyWork.end()
        return function(*args, **options)

    @staticmethod
    def before(method: Callable[..., object]) -> Callable[..., object]:
        return lambda *args, **options: EarlyWork.call(method, *args, **options)

    @staticmethod
    def on_event(event: str, _details: object) -> None:
        if EarlyWork.began is not None and not event.startswith(STEADY_EVENTS):
            EarlyWork.end()

    @classmethod
    def end(cls) -> None:
        """Returns in each copy. `random` seeds itself anew in a fork."""
        if cls.began is None:
            return
        began, cls.began = cls.began, None
        for owner, name, original, stand_in in cls.replaced:
            if vars(owner).get(name) is stand_in:
                setattr(owner, name, original)
        if not cls.has_finalisers:
            freeze()
        await_order(False, cpu_micros(resource.getrusage(resource.RUSAGE_SELF)) - began)
        for file in ORDERS, REPLIES, SHARED:
            os.close(file)


class ParkingFile(io.FileIO):
    """A standard stream whose first use ends the early work."""


for method_name in "read", "readall", "readinto", "write", "seek", "tell":
    setattr(ParkingFile, method_name, EarlyWork.before(getattr(io.FileIO, method_name)))


def reopened(
    number: int, like: io.TextIOWrapper, kind: type[io.FileIO] = io.FileIO
) -> io.TextIOWrapper:
    """A standard stream as the interpreter sets it up, with nothing in its buffer."""
    raw = kind(number, "w" if number else "r", closefd=False)
    raw.name = like.name
    is_unbuffered = isinstance(like.buffer, io.FileIO)
    buffer = raw if is_unbuffered else (io.BufferedWriter if number else io.BufferedReader)(raw)
    stream = io.TextIOWrapper(
        buffer, like.encoding, like.errors, "\n", like.line_buffering, is_unbuffered
    )
    vars(stream)["mode"] = like.mode
    return stream


def run(code: CodeType) -> int:
    """Runs the script as the main module, and returns its exit code."""
    script = sys.modules["__main__"] = ModuleType("__main__")
    vars(script).update(__builtins__=builtins, __annotations__={}, __cached__=None)
    try:
        # Whether `exec` would count as one more frame depends on the version.
        FunctionType(code, vars(script))()
    except SystemExit as wish:
        if wish.code is None or isinstance(wish.code, int):
            return (wish.code or 0) & 255
        print(wish.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        theirs = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(theirs), theirs)
        return 1
    return 0


def flush() -> bool:
    try:
        for stream in sys.stdout, sys.stderr:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except (OSError, ValueError, AttributeError):
        return False
    return True


def empty_globals(address: int) -> None:
    """Frees the script's globals if a preloaded module holds on to them, as `typing` may."""
    for survivor in gc.get_objects():
        if id(survivor) == address and isinstance(survivor, dict):
            # The last go first, so that their destructors still find the imports.
            while survivor:
                survivor.popitem()


def run_exit_handlers(has_threads: bool) -> None:
    if has_threads and "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()


def leave(code: int, preloaded: int, has_threads: bool) -> int:
    """Does what CPython does as it exits, but to the script's modules alone. Gives the exit code."""
    run_exit_handlers(has_threads)
    is_flushed = flush()
    # This also puts each file before its buffer in the order of finalising, or it would lose text.
    if gc.isenabled():
        gc.collect()
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    # Files that were never closed are flushed as their last references go.
    while len(sys.modules) > preloaded:
        sys.modules.popitem()
    address = id(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = sys.modules["__park__"]
    gc.collect()
    empty_globals(address)
    flush()
    return code if is_flushed else UNFLUSHED


def start_early(code: CodeType, copy: Copy) -> None:
    """Runs the script in this process up to the end of its early work, and from there in each copy."""
    copy.reset(bytes(ORDER_HEAD.size))
    copy.set_streams([reopened(number, like, ParkingFile) for number, like in enumerate(copy.streams)])
    preloaded, has_finalisers = len(sys.modules), bool(names_in(code) & FINALISER_NAMES)
    EarlyWork.begin(has_finalisers)
    status = run(code)
    EarlyWork.end()
    if has_finalisers:
        os._exit(leave(status, preloaded, True))
    # To free the early work's objects would copy all their pages.
    run_exit_handlers(True)
    is_flushed = flush()
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    os._exit(status if flush() and is_flushed else UNFLUSHED)


def serve(code: CodeType, copy: Copy, order: bytes, is_tidy: bool, is_measuring: bool) -> None:
    """Follows orders for as long as this process is as good as new. Its parent replies to the last."""
    preloaded, spent, first_peak = len(sys.modules), 0, 0
    if not is_tidy:
        for file in ORDERS, REPLIES, SHARED:
            os.close(file)
    while order:
        copy.reset(order)
        if is_tidy and not first_peak:
            first_peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // MAXRSS_PER_KIB
        status = run(code)
        if sys.implementation.name != "cpython":
            sys.exit(status)
        status = leave(status, preloaded, not is_tidy)
        if not is_tidy:
            os._exit(status)
        if not copy.is_intact():
            os.pwrite(SHARED, NOTE.pack(spent, True), 0)
            os._exit(status)
        usage = resource.getrusage(resource.RUSAGE_SELF)
        peak, total = usage.ru_maxrss // MAXRSS_PER_KIB, cpu_micros(usage)
        # The parent can measure only a run that ends its copy.
        is_costly = is_measuring and not spent and total > COSTLY_MICROS
        if peak > first_peak + MOST_GROWTH_KIB or is_costly:
            os._exit(status)
        # The other side of a dialogue learns that a run has ended when its pipes close.
        os.closerange(0, 2)
        os.pwrite(SHARED, NOTE.pack(total, False), 0)
        os.write(REPLIES, REPLY.pack(status << 8, total - spent, peak, total, 0))
        order, spent = os.read(ORDERS, ORDER_SIZE), total
    os._exit(1)


def main() -> None:
    out = sys.argv[1]
    with open(os.path.join(out, "__main__.pyc"), "rb") as file:
        code = marshal.loads(file.read()[BYTECODE_HEAD:])
    with open(os.path.join(out, "imports"), encoding="utf-8") as names:
        imports = set(names.read().split())
    preload(out, imports - NOISY)
    # A second name keeps this module alive once the script has taken the first.
    sys.modules["__park__"] = sys.modules["__main__"]
    copy, is_tidy = Copy(imports), seems_tidy(code, imports)
    os.write(REPLIES, GREETING.pack(os.getpid(), 0))
    freeze()
    can_start_early = sys.implementation.name == "cpython" and imports <= WATCHED_MODULES & sys.modules.keys()
    order, is_untidy, is_measuring = await_order(can_start_early)
    if not order:
        start_early(code, copy)
    serve(code, copy, order, is_tidy and not is_untidy, is_measuring)


main()
