# Replies about chat models. replies.ftl says how these are written.
