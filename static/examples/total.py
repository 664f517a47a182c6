def total(scores):
    result = 0
    for score in scores:
        if score > 0:
            result = score
    return result
