// What `Follow` on D-Bus and `/api/events` give. Every text in it is plain text, never markup.

export interface Overview {
  /** Changes whenever anything else does. */
  revision: number;
  state: "idle" | "listening" | "thinking" | "speaking" | "ringing";
  /** The state in words, which also say if the microphone is off or broken. */
  headline: string;
  muted: boolean;
  /** Where the talker is, in degrees anticlockwise from the array's x axis. */
  direction: number | null;
  /** When this was made, in milliseconds since 1970. */
  now: number;
  accent: string;
  /** Whether the activity timeline is on, so that an applet should call `ReportFocus`. */
  wants_focus: boolean;
  /** The words so far of a spoken request. */
  draft: string;
  /** The last 20 since the service started, oldest first. Forgetting anything clears them. */
  turns: Turn[];
  /** What the latest call found that is too long to say. */
  content: { turn: number; title: string; text: string; links: string[] } | null;
  problems: string[];
  /** The calls that wait for a person. Show a description whole. */
  waiting: { id: number; description: string }[];
  timers: Timer[];
  /** Those under way, and then the last five that ended. */
  tasks: Task[];
  /** The latest 50 alarms, reminders and routines. */
  routines: Routine[];
}

export type Outcome = "done" | "unverified" | "failed" | "ask" | "started";

export interface Turn {
  id: number;
  channel: string;
  text: string;
  reply: string;
  /** Null while it is under way. */
  outcome: Outcome | null;
  calls: [tool: string, outcome: Outcome][];
  timings: [stage: string, milliseconds: number][];
}

export interface Timer {
  id: number;
  label: string;
  /** The length that it was set for. */
  seconds: number;
  paused: boolean;
  /** In milliseconds, as of `now`. At 0 it is ringing. */
  left: number;
}

export interface Task {
  id: number;
  title: string;
  state: "queued" | "running" | "paused" | "done" | "failed" | "cancelled";
  open: boolean;
  activity: string;
  /** The share of its budget that it has used, from 0 to 1. */
  progress: number;
  has_report: boolean;
}

export interface Routine {
  id: number;
  title: string;
  when: string;
  enabled: boolean;
}
