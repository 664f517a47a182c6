import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config({ ignores: ["static/generated", "e2e/test-results"] }, js.configs.recommended, typescript.configs.strict, {
  // In a test, something missing should fail there and then.
  files: ["e2e/**"],
  rules: { "@typescript-eslint/no-non-null-assertion": "off" },
});
