# Reads a testlib program's exit status, $1, with its message in the file $2. Returns if it accepts;
# else exits with 43 for a wrong answer, or with 1 for the program's own fault. If $3 names a file, a
# partial score goes there as a share of $worth, and is accepted.
verdict() {
    LC_ALL=C SHARE=$3 awk -v code="$1" -v worth="$worth" '
        function shares(part) {
            if (ENVIRON["SHARE"] == "" || part <= 0 || part >= 1) return 0
            printf "%.12f\n", part > ENVIRON["SHARE"]
            return 1
        }
        first == "" { first = $1 }
        # _pc(N) exits with N, or with N + 50 in a TESTSYS build, so only the message tells it apart.
        percent == "" && /^partially correct \([0-9]+\)/ { percent = substr($3, 2) + 0 }
        points == "" && /^points / { points = $2; sub(/^points_info=/, "", points) }
        /points_info=[^-]/ { has_info = 1 }
        /AssertionError|: Assertion `|Assertion failed|^assertion / { has_asserted = 1 }
        /Traceback \(most recent call last\)|^(Syntax|Indentation)Error: |^Node.js v|^goroutine |ERROR: AddressSanitizer|Exception in thread "/ { has_crashed = 1 }
        END {
            if (code != 0 && has_asserted && first != "FAIL") exit 43
            if (percent != "" && (code == percent % 256 || code == (percent + 50) % 256))
                exit (percent >= 100 ? 0 : shares(percent / 100) ? 42 : 43)
            if (code == 0) exit (tolower(first) ~ /^(wa|wrong|incorrect|rejected)([^a-z]|$)/ ? 43 : 0)
            if (code <= 2 && has_crashed && first != "wrong") exit 1
            if (code <= 2 || code == 4 || code == 8) exit 43
            if (code == 7 && points ~ /^[0-9.]+([eE][-+]?[0-9]+)?$/) {
                if (worth > 0) shares(points / worth)
                exit (points + 0 > 0 ? 0 : 43)
            }
            if (code == 7) exit (has_info ? 0 : 1)
            # These are the statuses of a fault in testlib, of another protocol, and of a signal.
            is_fault = code == 3 || code == 42 || code == 43 || (code >= 126 && code <= 192)
            exit (is_fault || has_crashed || first == "FAIL" ? 1 : 43)
        }' <"$2" || exit
}
