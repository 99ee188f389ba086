# Replies about chat models. replies.ftl says how these are written.

llm-none = I have no chat model for that
llm-hosted-server = the server at { $host }
llm-local-server = the local model server
llm-key-missing = { $server } needs a key, and I have none for it
llm-key-refused = { $server } refused my key
llm-quota = { $server } says that the quota is used up for now
llm-unreachable = I can't reach { $server }
llm-outage = { $server } broke down before it finished answering
llm-unknown = { $server } has no model called { $model }
llm-no-tools = the model { $model } can't use tools in the way that it's set to
llm-prompt-too-long = this conversation is too long for the model
llm-redirected = { $server } has moved, so its address needs correcting
llm-answer-too-long = the model went on for too long, so I stopped it
llm-empty = the model gave no answer
