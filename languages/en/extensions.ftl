# Replies about the extensions. replies.ftl says how these are written.
