assert total([]) == 0
assert total([4]) == 4
assert total([2, -1, 3]) == 5
