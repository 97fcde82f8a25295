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
const code = fs.readFileSync(script, "utf8");
if (!script.endsWith(".cjs") || /\bimport\(/.test(code)) giveUp();

const timers = [];
let hasEnded = false, isWornOut = false, exitCode = 0, stdin, spent = 0;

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
// `process.exit` throws, so a `catch` or `finally` block may still run. It must not reach a file.
for (const object of [fs, fs.promises]) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
        if (typeof value !== "function" || !/^[a-z]/.test(name)) continue;
        const guarded = function (...args) {
            if (hasEnded) throw EXIT;
            return value.apply(this, args);
        };
        object[name] = Object.defineProperties(guarded, Object.getOwnPropertyDescriptors(value));
    }
}
// These change what no snapshot shows, so the next run needs a new process.
for (const [object, names] of [
    [process, ["chdir", "umask", "setUncaughtExceptionCaptureCallback"]],
    [console, ["count", "group", "groupCollapsed", "time"]],
    [process.stdout, ["cork", "setDefaultEncoding", "destroy"]],
]) {
    for (const name of names) {
        const original = object[name];
        object[name] = (...args) => {
            isWornOut = true;
            return original.apply(object, args);
        };
    }
}
// This host takes the first such event for the end of the run.
process.on("newListener", (event, listener) => event === "beforeExit" && listener !== finish && giveUp());
const load = Module.prototype.require;
Module.prototype.require = function (name) {
    if (!TIDY_MODULES.test(name)) giveUp();
    const loaded = load.call(this, name);
    if (name !== ".") remember(loaded);
    return loaded;
};

// Checking every built-in costs more than a short script does. A script can change only those that
// it names, unless it has one of the words that lead to the others.
const words = new Set(code.match(/\w+/g));
const reachesAll = /\b(globalThis|global|eval|Function|__proto__|getPrototypeOf)\b|\bconstructor\b(?!\s*\()|\bthis\s*\[/.test(code);
const canReach = (name) => reachesAll || words.has(name);
const snapshots = new Map();
const { ownKeys, getPrototypeOf, isExtensible, defineProperty, deleteProperty } = Reflect;

/** Takes a snapshot of `object`, of what it inherits from, and of the classes and namespaces in it. */
function remember(object) {
    if (Object(object) !== object || snapshots.has(object)) return;
    // From Node 22 on, to look at a global may load a module that adds further ones.
    Object.getOwnPropertyDescriptors(object);
    const all = Object.getOwnPropertyDescriptors(object);
    // An emitter counts its listeners there, and they are put back separately.
    const keys = ownKeys(object).filter((key) => (all[key].configurable || all[key].writable) && !/^_events/.test(String(key)));
    snapshots.set(object, {
        keys: new Set(ownKeys(object)),
        values: keys.filter((key) => "value" in all[key]).map((key) => [key, all[key]]),
        accessors: keys.filter((key) => !("value" in all[key])).map((key) => [key, all[key]]),
        parent: getPrototypeOf(object),
        wasExtensible: isExtensible(object),
    });
    remember(getPrototypeOf(object));
    for (const key of Object.getOwnPropertyNames(object)) {
        if (/^(prototype$|[A-Z])/.test(key) && canReach(key)) remember(all[key].value);
    }
}

const hidden = [[].values(), new Map().values(), new Set().values(), ""[Symbol.iterator](), (function* () {})()];
remember(globalThis);
for (const [name, object] of Object.entries({ Buffer, console, process, env: process.env })) {
    if (canReach(name)) remember(object);
}
if (reachesAll) hidden.map(getPrototypeOf).forEach(remember);
const emitters = [process, process.stdout, process.stderr];
const listeners = emitters.map((emitter) => new Map(emitter.eventNames().map((event) => [event, emitter.listeners(event)])));

/** Puts back the global objects, the built-in types and the listeners. Says whether that worked. */
function restore() {
    let isWhole = true;
    snapshots.forEach(({ keys, values, accessors, parent, wasExtensible }, object) => {
        for (let i = 0; i < values.length; i++) {
            const key = values[i][0], was = values[i][1];
            // NaN differs from itself, and is just set again.
            if (object[key] !== was.value) isWhole &&= defineProperty(object, key, was);
        }
        for (let i = 0; i < accessors.length; i++) {
            const key = accessors[i][0], was = accessors[i][1];
            if (object.__lookupGetter__?.(key) !== was.get) isWhole &&= defineProperty(object, key, was);
        }
        const present = ownKeys(object);
        for (let i = 0; present.length !== keys.size && i < present.length; i++) {
            if (!keys.has(present[i])) isWhole &&= deleteProperty(object, present[i]);
        }
        isWhole &&= getPrototypeOf(object) === parent && isExtensible(object) === wasExtensible;
    });
    emitters.forEach((emitter, at) => {
        for (const event of emitter.eventNames()) {
            const added = emitter.listeners(event).filter((listener) => !listeners[at].get(event)?.includes(listener));
            added.forEach((listener) => emitter.removeListener(event, listener));
        }
    });
    for (const file in require.cache) if (file !== __filename) delete require.cache[file];
    // The last match of a regular expression is kept in `RegExp.$1` and the like.
    /^/.test("");
    return isWhole;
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
    isWornOut ||= !restore();
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const before = spent;
    spent = userCPUTime + systemCPUTime;
    send(exitCode << 8, spent - before, maxRSS, spent, isWornOut || maxRSS > firstPeak + MOST_GROWTH_KIB ? WORN_OUT : READY);
    serve();
}

const { user, system } = process.cpuUsage();
spent = user + system;
send(process.ppid, spent);
serve();
