// Gives a CommonJS script warm starts: `node park.cjs OUT`. The messages are described in run/warm.rs.
//
// Node cannot be forked, so the script is loaded anew in this process for each order, and what it
// did to the global objects is undone. A script that could reach further makes this host exit.

const fs = require("fs");
const Module = require("module");
const { Readable } = require("stream");

const READY = 0, WORN_OUT = 2, HAS_PIPES = 2, ORDER_HEAD = 24, ORDER_SIZE = 4096;
const MOST_GROWTH_KIB = 64 << 10;
const TIDY_MODULES = /^(\.|(node:)?(fs|readline|readline\/promises|util|assert|path|os|process|console|events)$)/;
const EXIT = Symbol("exit");

const out = fs.realpathSync(process.argv[2]);
const script = fs.realpathSync(`${out}/program`);
const [orders, replies] = process.env.REFUTE_PIPES.split(",").map(Number);
const { readSync, writeSync } = fs;
const giveUp = process.reallyExit.bind(process, 1);
// `import` would get round the list above.
if (!script.endsWith(".cjs") || /\bimport\(/.test(fs.readFileSync(script, "utf8"))) giveUp();

const timers = [];
let hasEnded = false, exitCode = 0, stdin, spent = 0;

function send(...numbers) {
    writeSync(replies, BigUint64Array.from(numbers, BigInt));
}

/** From here on nothing is printed, as a real exit would not run the code that follows. */
function end(code) {
    if (hasEnded) return;
    const handlers = process.listeners("exit");
    process.removeAllListeners("exit");
    process.exitCode = code;
    handlers.forEach((handler) => handler(code));
    [hasEnded, exitCode] = [true, process.exitCode & 255];
    stdin?.destroy();
    timers.splice(0).forEach((timer) => clearTimeout(timer));
}

function crash(error) {
    if (error === EXIT) return;
    console.error(error);
    end(1);
}

function openStdin() {
    const read = function () {
        const chunk = Buffer.allocUnsafe(1 << 16);
        const size = readSync(0, chunk);
        setImmediate(() => this.push(size ? chunk.subarray(0, size) : null));
    };
    return Object.assign(new Readable({ read }), { fd: 0 });
}

Object.defineProperty(process, "stdin", { get: () => (stdin ??= openStdin()) });
process.exit = (code) => {
    end(code ?? process.exitCode ?? 0);
    throw EXIT;
};
for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write;
    stream.write = (...args) => hasEnded || write.apply(stream, args);
    stream.end = giveUp;
}
for (const name of ["setTimeout", "setInterval"]) {
    const set = globalThis[name];
    globalThis[name] = (...args) => (hasEnded ? undefined : timers[timers.push(set(...args)) - 1]);
}
fs.writeSync = (...args) => (hasEnded ? 0 : writeSync(...args));
const load = Module.prototype.require;
Module.prototype.require = function (name) {
    return TIDY_MODULES.test(name) ? load.call(this, name) : giveUp();
};

const types = [Object, Array, String, Number, BigInt, Boolean, Map, Set, Function, Int32Array, Float64Array];
const shared = [globalThis, Math, JSON, console, fs, ...types, ...types.map((type) => type.prototype)];
const originals = shared.map((object) => [object, Object.getOwnPropertyDescriptors(object)]);
const snapshots = originals.map(([object, all]) => {
    const keys = Reflect.ownKeys(object);
    return { object, keys: new Set(keys), values: keys.filter((key) => all[key].writable).map((key) => [key, all[key].value]) };
});

/** Takes away globals that were never declared, and methods that were added to the built-in types. */
function restore() {
    for (const { object, keys, values } of snapshots) {
        for (const [key, value] of values) if (object[key] !== value) object[key] = value;
        for (const key of Reflect.ownKeys(object)) if (!keys.has(key) && !delete object[key]) giveUp();
    }
    for (const file in require.cache) if (file !== __filename) delete require.cache[file];
    for (const event of ["exit", "beforeExit", "uncaughtException"]) process.removeAllListeners(event);
}

const order = Buffer.alloc(ORDER_SIZE), firstPeak = process.resourceUsage().maxRSS;

function serve() {
    const size = readSync(orders, order);
    if (size === 0 || order[0] & HAS_PIPES) giveUp();
    process.argv = [process.execPath, `${out}/program`, ...order.toString("utf8", ORDER_HEAD, size).split("\0").slice(0, -1)];
    [hasEnded, stdin, process.exitCode] = [false, undefined, undefined];
    process.on("uncaughtException", crash).once("beforeExit", finish);
    setImmediate(() => Module._load(script, null, true));
}

/** Called when nothing is left to wait for, which is when Node would exit. */
function finish() {
    end(process.exitCode ?? 0);
    restore();
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const before = spent;
    spent = userCPUTime + systemCPUTime;
    send(exitCode << 8, spent - before, maxRSS, spent, maxRSS > firstPeak + MOST_GROWTH_KIB ? WORN_OUT : READY);
    serve();
}

const { user, system } = process.cpuUsage();
spent = user + system;
send(process.ppid, spent);
serve();
