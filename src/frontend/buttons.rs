//! What the buttons of a panel do. Each is a request, or a call through the gate.

use serde_json::json;

use super::{Assistant, Refusal, Request};
use crate::store::Id;
use crate::tools::Call;

impl Assistant {
    /// `id` is that of the row that the button is in. Returns the reply, if there is one.
    pub async fn press(&self, button: &str, id: Id) -> Result<String, Refusal> {
        let quietly = |served: Result<(), Refusal>| served.map(|()| String::new());
        let call = async |tool, arguments| self.call(&Call::new(tool, arguments)).await;
        let outcome = match button {
            "talk" => return quietly(self.request(Request::Listen).await),
            "stop" => return quietly(self.request(Request::Stop).await),
            "mute" | "unmute" => {
                return quietly(
                    self.request(|answer| Request::Mute(button == "mute", answer)).await,
                );
            }
            "confirm" => self.gate.confirm(id.cast_unsigned(), self.context()).await.1,
            "deny" => self.gate.deny(id.cast_unsigned(), &self.context()),
            "cancel-timer" => call("timer.cancel", json!({"id": id})).await,
            "cancel-task" => call("task.cancel", json!({"task": id})).await,
            "enable-routine" => call("routine.resume", json!({"id": id})).await,
            "disable-routine" => call("routine.pause", json!({"id": id})).await,
            "forget" => call("memory.forget", json!({"ids": [id]})).await,
            _ => return Err(Refusal::Invalid("there is no such button".into())),
        };
        if outcome.is_failure() {
            Err(Refusal::Unavailable(outcome.reply))
        } else {
            Ok(outcome.reply)
        }
    }
}
