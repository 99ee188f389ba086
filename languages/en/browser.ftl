# The browser agent, code and skills. replies.ftl says how these are written.

## The browser

browser-busy = The browser is busy with { $title }.
browser-not-waiting = The browser isn't waiting for you.
browser-shown = My browser is open. I keep whatever you sign in to there.
browser-invisible = My browser has no window while browser.visible is off.
browser-attach-off = I use your own browser only if browser.attach is set.
browser-confirm-attach = use your own browser, with everything that you are signed in to, for { $text }
browser-unreached = I couldn't reach the browser: { $error }.
browser-no-start = The browser didn't start. It needs a desktop, and its profile must not be open already.
browser-closed = The browser was closed.
browser-slow = The page is not answering.
browser-error = The browser says: { $error }.
browser-bad-profile = I can't read profile.toml: { $error }.
browser-blocked = { $site } is on the blocklist.
browser-local-file = A local file is opened only if its folder is in browser.folders.
browser-not-web = That is not a web address.
browser-unfinished = It was not done within its { $steps } steps.
browser-summary = The browser agent says: { $text }

## Stopping for a person

browser-confirm = The browser is about to { $step } on { $site }. { $reason ->
    [buy] That looks like a purchase.
    [delete] That looks like a deletion.
    [security] That looks like a change to security settings.
    [publish] That looks like publishing something.
    [agree] That looks like an agreement.
    [send] That sends something.
    [elsewhere] The task is not about that site.
    [asked] The agent asked to check with you.
   *[unknown] I can't tell what that does.
}
browser-step-go = open an address
browser-step-click = click { $name }
browser-step-icon = click a control with no name, marked { $hints },
browser-step-enter = press Enter in { $name }
browser-step-put = put { $text } in { $name }
browser-leads-to = It leads to { $address }
browser-nearby = Beside it: { $text }
browser-form = The form goes to { $address }
browser-confirm-request =
    The page is about to send something by itself.
    { $request }
    Its fields: { $fields }
browser-changed = The page has changed. { $question }
browser-theirs = Only you can do "{ $name }" in the browser.
browser-asks = The browser agent asks: { $question }
browser-needs-you = { $request } Then say "carry on browsing", or answer with "tell the browser that".
browser-needs-yes = { $question } Confirm it in the notification, or say "carry on browsing".

## The agent's log, which the model and the user both read

doing-browser = Opening the browser
browser-did-go = Opened { $address }
browser-did-click = Clicked "{ $name }"
browser-did-put = Put "{ $text }" in "{ $name }"
browser-did-enter = Pressed Enter in "{ $name }"
browser-did-scroll = Scrolled to part { $part }
browser-did-tab = Changed to tab { $number }
browser-did-back = Went back
browser-did-wait = Waited
browser-did-note = Noted: { $text }
browser-did-search = Searched for "{ $query }": { $addresses }
browser-did-confirmed = Confirmed by the user, and done: { $step }
browser-waited = { $helped ->
    [true] The user has answered or helped
   *[false] Not confirmed, or cut short
}: { $step }
browser-reopened = The tab was gone, so a new one was opened
browser-dialog = The page showed a message: { $message }
browser-download = { $state ->
    [completed] Downloaded { $name }
   *[other] The download of { $name } failed
}
browser-failed = Failed: { $reason }
browser-no-such = There is no number { $number }.
browser-no-words = Those words are not on the page.
browser-control-gone = The control has changed or gone, so nothing was done.
browser-control-refused = The control does not take that.
browser-invented = The user did not give that. Fill in a saved detail, or ask.
browser-not-saved = Nothing for such a control is saved as { $name }. Ask the user.
browser-other-site = Saved details go only to the task's own site. The user would have to name { $site }.
report-browser = A chat model wrote this answer, and Jarvis has not checked it. The steps below are Jarvis's own record.
report-steps = Steps
report-downloads = Downloads

## What the agent's model is told

prompt-browser =
    Request: { $request }
    Today is { $date }. Saved details and files: { $saved }
    { $seen }
prompt-browser-page = Page: { $title } ({ $address }){ $captcha ->
    [true] , with a CAPTCHA that only the user can solve
   *[false] { "" }
}
prompt-browser-part = Part { $part } of { $parts }.
prompt-browser-earlier = Before: { $text }
prompt-browser-tab = Tab { $number }: { $title }{ $shown ->
    [true] { " " }(shown)
   *[false] { "" }
}
prompt-browser-secret = { $control }, for the user only{ $filled ->
    [true] , filled in
   *[false] { "" }
}

## Code

code-ran = It ran to its end.
code-failed = It failed, with { $status }.
code-stopped = That didn't work: { $error }.
code-files = Its files are in { $folder }.
code-too-long = That is over the limit of { $bytes } bytes.
code-unreadable = That command is empty, or has a quotation mark that is never closed.
code-host-off = I run commands outside the sandbox only if code.host_commands is on.
code-confirm = run this outside the sandbox, with access to all your files: { $command }

## Skills

skill-request = a skill: { $text }
doing-skill = Writing the skill, and trying its examples
skill-written = The examples of { $name } pass. Its code is in the report, and it is installed only if you confirm.
skill-unwritten = No version passed its examples, so there is nothing to install.
skill-refused = That didn't work: { $error }.
skill-unknown = No skill called { $name } is installed.
skill-confirm = install the skill { $name }{ $replaces ->
    [true] , in place of the one that you have
   *[false] { "" }
}. { $folder ->
    [shipped] It comes with Jarvis.
   *[other] A chat model wrote it, and its code is in { $folder }.
} { $summary }
skill-confirm-removal = uninstall the skill { $name }
skill-installed = The skill { $name } is installed.
skill-removed = The skill { $name } is uninstalled. Its data is kept.
skill-list = { $count ->
    [0] No skills are installed.
   *[other] Installed: { $installed }.
}{ $more ->
    [0] { "" }
   *[other] { " " }I can also install { $others }.
}
skill-summary = { $access } Fingerprint { $fingerprint }
skill-no-code = It has instructions, and no code that is run.
skill-access = It runs in the sandbox, and wants { $count ->
    [0] no other access
   *[other] to { $wants }
}.
skill-access-keeps = keep files of its own
skill-access-reads = read { $folder }
skill-access-host = exchange data with { $host }
skill-example = { $passed ->
    [true] Passed: { $call } gave "{ $output }"
   *[false] Failed: { $call } should give "{ $expected }", and gave "{ $output }"
}
skill-call = { $tool }, with { $arguments }
report-examples = Examples
prompt-skill-write = Hands in the whole skill, to be tested.
prompt-skill-call = Hand in the skill by calling { $tool }.
