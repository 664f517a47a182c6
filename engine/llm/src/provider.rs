//! The services that we have presets for, and what cures their usual faults.

use url::Url;

use crate::Dialect;

#[derive(Debug, PartialEq)]
pub struct Provider {
    /// What settings store and the command line takes, so it is never renamed.
    pub id: &'static str,
    pub name: &'static str,
    pub url: &'static str,
    pub dialect: Dialect,
    pub is_local: bool,
    /// Worth knowing before the first call.
    pub advice: &'static str,
    pub(crate) key_cure: &'static str,
    pub(crate) cors_cure: &'static str,
    pub(crate) model_cure: &'static str,
    pub(crate) connection_cure: &'static str,
}

/// Any other server.
pub(crate) const CUSTOM: Provider = Provider {
    id: "custom",
    name: "Custom",
    url: "",
    dialect: Dialect::Chat,
    is_local: false,
    advice: "",
    key_cure: "Check that it is whole, and is this server's.",
    cors_cure: "Allow this page's origin on the server. Some gateways also answer a wrong key this way.",
    model_cure: "Check its name against the server's list of models.",
    connection_cure: "Check that the server is running and that the URL is right.",
};

const HOSTED: Provider = Provider {
    cors_cure: "This service allows web pages, so the key may be wrong, or a proxy or an extension in the way.",
    connection_cure: "Check your network, and any proxy or content blocker.",
    ..CUSTOM
};

const LOCAL: Provider =
    Provider { is_local: true, key_cure: "Use the key that the server was started with.", ..CUSTOM };

pub static PROVIDERS: [Provider; 12] = [
    Provider {
        id: "openai",
        name: "OpenAI",
        url: "https://api.openai.com/v1",
        key_cure: "Make one at platform.openai.com/api-keys.",
        model_cure: "Choose one from the list. Some pro, codex and research models do not speak Chat Completions.",
        ..HOSTED
    },
    Provider {
        id: "anthropic",
        name: "Anthropic",
        url: "https://api.anthropic.com/v1",
        dialect: Dialect::Messages,
        key_cure: "Make one under API keys in Anthropic's console.",
        cors_cure: "Anthropic bars some organisations from calling it in a browser. Use the blockwise command, or OpenRouter.",
        ..HOSTED
    },
    Provider {
        id: "gemini",
        name: "Gemini",
        url: "https://generativelanguage.googleapis.com/v1beta/openai",
        key_cure: "Make one in Google AI Studio.",
        ..HOSTED
    },
    Provider {
        id: "openrouter",
        name: "OpenRouter",
        url: "https://openrouter.ai/api/v1",
        key_cure: "Make one at openrouter.ai/keys.",
        model_cure: "A name here has its maker in front, as in maker/model.",
        ..HOSTED
    },
    Provider {
        id: "groq",
        name: "Groq",
        url: "https://api.groq.com/openai/v1",
        key_cure: "Make one at console.groq.com/keys.",
        ..HOSTED
    },
    Provider {
        id: "deepseek",
        name: "DeepSeek",
        url: "https://api.deepseek.com",
        advice: "DeepSeek ignores the temperature while it is thinking, which it does by default.",
        key_cure: "Make one at platform.deepseek.com.",
        ..HOSTED
    },
    Provider {
        id: "azure",
        name: "Azure OpenAI",
        url: "https://NAME.openai.azure.com/openai/v1",
        advice: "Put your resource's name in place of NAME. The model's name is your deployment's, which Azure does not list.",
        key_cure: "Copy one from the resource's Keys and Endpoint page.",
        cors_cure: "Azure may not allow web pages. Put a gateway that does in front of it, or use the blockwise command.",
        model_cure: "Give the name of your deployment, not of the model behind it.",
        connection_cure: "Check the resource's name in the URL.",
        ..HOSTED
    },
    Provider {
        id: "ollama",
        name: "Ollama",
        url: "http://localhost:11434/v1",
        cors_cure: "Add this page's origin to OLLAMA_ORIGINS, and restart Ollama.",
        model_cure: "Fetch it with `ollama pull`, or choose one from `ollama list`.",
        connection_cure: "Start it with `ollama serve`.",
        ..LOCAL
    },
    Provider {
        id: "lmstudio",
        name: "LM Studio",
        url: "http://localhost:1234/v1",
        advice: "LM Studio refuses web pages until its CORS setting is on.",
        cors_cure: "Turn on CORS in its server settings, or start it with `lms server start --cors`.",
        model_cure: "Load it in LM Studio, or choose one from `lms ls`.",
        connection_cure: "Start it with `lms server start --cors`.",
        ..LOCAL
    },
    Provider {
        id: "llama.cpp",
        name: "llama.cpp",
        url: "http://localhost:8080/v1",
        cors_cure: "llama-server allows every page, so another program may have this port, or a proxy be in the way.",
        connection_cure: "Start it with `llama-server -m MODEL.gguf`, and check the port.",
        ..LOCAL
    },
    Provider {
        id: "vllm",
        name: "vLLM",
        url: "http://localhost:8000/v1",
        cors_cure: "Add this page's origin to its --allowed-origins.",
        model_cure: "Give the name that it was started with, or its --served-model-name.",
        connection_cure: "Start it with `vllm serve MODEL`, and check the port.",
        ..LOCAL
    },
    CUSTOM,
];

impl Provider {
    pub fn named(id: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.id.eq_ignore_ascii_case(id))
    }

    /// By its host or, on this computer, by its usual port.
    pub(crate) fn at(url: &Url) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| {
            let Ok(preset) = Url::parse(provider.url) else { return false };
            let (preset_host, host) =
                (preset.host_str().unwrap_or_default(), url.host_str().unwrap_or_default());
            match preset_host.strip_prefix("name") {
                _ if provider.is_local => crate::endpoint::is_loopback(url) && preset.port() == url.port(),
                Some(domain) => host.ends_with(domain),
                None => host == preset_host,
            }
        })
    }
}
