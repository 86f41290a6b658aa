/** Starts each part of the page. The parts share only the signals in core/. */

import { startArm } from "./arm/panel.js";
import { startAlarms } from "./bar/alarms.js";
import { startControls } from "./bar/controls.js";
import { startSources } from "./camera/sources.js";
import { startCamera } from "./camera/view.js";
import { connect } from "./core/link.js";
import { startToasts } from "./core/toasts.js";
import { startMemory } from "./memory/panel.js";
import { startNetworks } from "./networks/panel.js";

startControls();
startAlarms();
startToasts();
startCamera();
startSources();
startArm();
startMemory();
startNetworks();
connect();
