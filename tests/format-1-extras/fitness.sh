# The fitness is the sum of a line's digits, seed included. Some lines fail, and some are infeasible.
while read -r line; do
    sum=$(($(echo "$line" | tr -dc 0-9 | sed 's/./&+/g')0))
    if [ $((sum % 7)) = 0 ]; then echo nan; else echo $sum $((sum % 3)); fi
done
