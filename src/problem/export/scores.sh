# A test's first argument is `worth=POINTS` if it can earn a part of those, and else `worth=`.
# A score on any other test, or on a rejected one, would be the validator's fault.
input=$1 answer=$2 feedback=$3 worth=
shift 3
case $1 in worth=*) worth=${1#worth=}; shift ;; esac
set -- "$input" "$answer" "$feedback" "$@"
trap 'code=$?
      [ $code = 42 ] && [ -n "$worth" ] || rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
      exit $code' EXIT
