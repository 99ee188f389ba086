# Replies about the extensions. replies.ftl says how these are written.

extension-answered = { $name } has answered, though I can't check what it did.
extension-refused = { $name } says that it didn't work.
extension-unreached = I couldn't reach { $name }.
extension-full = I didn't run { $name }, since it keeps over { $mebibytes } MiB or { $files } files. Nothing is deleted. To use it again, move some out of { $folder }.
extension-lost = { $name } broke off, so I can't tell whether it worked.
extension-late = { $name } took too long, so I can't tell whether it worked.
