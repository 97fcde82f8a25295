const [, ...numbers] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
let best = -Infinity, endingHere = 0;
for (const x of numbers) {
    endingHere = Math.max(endingHere, 0) + x;
    best = Math.max(best, endingHere);
}
console.log(best);
