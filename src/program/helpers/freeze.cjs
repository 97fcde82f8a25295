// Checks a script's syntax and copies it: `node freeze.cjs SOURCE OUT OTHERS...`. Leaves OUT/program, a
// link to the copy, whose ending tells Node whether it is a module or a CommonJS script.

const { spawnSync } = require("child_process");
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const [source, out, ...others] = process.argv.slice(2);
for (const other of others) {
    const name = path.relative(path.dirname(source), other);
    if (name.startsWith("..")) continue;
    fs.mkdirSync(path.dirname(`${out}/${name}`), { recursive: true });
    fs.copyFileSync(other, `${out}/${name}`);
}
const text = fs.readFileSync(source, "utf8").replace(/^\uFEFF/, "");
const isModule = source.endsWith(".mjs") || needsModule();
const copy = isModule ? "main.mjs" : "main.cjs";
fs.writeFileSync(`${out}/${copy}`, text);
fs.symlinkSync(copy, `${out}/program`);
// Node takes a `.js` file for a module only if a package.json says so.
const exportsAsModule = (file) => /^\s*export\b/m.test(fs.readFileSync(file, "utf8"));
const type = isModule && others.some(exportsAsModule) ? "module" : "commonjs";
fs.writeFileSync(`${out}/package.json`, JSON.stringify({ type }));

function needsModule() {
    try {
        vm.compileFunction(text, [], { filename: source });
        return false;
    } catch (error) {
        return /\b(import|export|await)\b/.test(error.message) || reject(error.stack);
    }
}

if (isModule) {
    const check = spawnSync(process.execPath, ["--check", "--input-type=module"], { input: text });
    if (check.error) throw check.error;
    if (check.status !== 0) reject(String(check.stderr).replace("[stdin]", () => source));
}

// The stack trace is Node's own, so it is left out.
function reject(complaint) {
    console.error(complaint.split("\n    at ")[0]);
    process.exit(1);
}
