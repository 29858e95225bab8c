// Chores written without a look at the recorder. Never change one to get round a fault of it.
import { django } from "./django.js";
import { gitea } from "./gitea.js";
import { roundcube } from "./roundcube.js";
import { trac } from "./trac.js";
import { wagtail } from "./wagtail.js";
import { wordpress } from "./wordpress.js";

export const HELD_OUT = { django, gitea, roundcube, trac, wagtail, wordpress };
