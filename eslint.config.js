import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config({ ignores: ["static/generated"] }, js.configs.recommended, typescript.configs.strict);
