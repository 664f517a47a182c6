"""The little of numpy that EvalPlus's suites use to compare floats."""


class np:
    class ndarray:
        pass

    @staticmethod
    def allclose(actual: object, expected: object, rtol: float = 1e-5, atol: float = 1e-8) -> bool:
        if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
            pairs = zip(actual, expected, strict=False)
            return len(actual) == len(expected) and all(np.allclose(*p, rtol, atol) for p in pairs)
        if isinstance(actual, int | float) and isinstance(expected, int | float):
            return actual == expected or abs(actual - expected) <= atol + rtol * abs(expected)
        return False

    class testing:
        @staticmethod
        def assert_allclose(
            actual: object, expected: object, rtol: float = 1e-7, atol: float = 0
        ) -> None:
            if not np.allclose(actual, expected, rtol, atol):
                raise AssertionError(f"{actual!r} is not close to {expected!r}")
