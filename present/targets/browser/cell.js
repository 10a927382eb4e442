
// A notebook's view of a viewer. _live_output.py is its other half.
//
// A kernel takes no widget's message while a cell runs, so input goes by its control channel where
// that can be reached. Each batch of input is answered, and only a few may be unanswered. The rest
// wait here, and the view says so.
const MOST_UNANSWERED = 8;
const PATIENCE_MS = 1500;
const HEARTBEAT_MS = 4000;

// _control_channel.py says why it is this request. Null unless Jupyter takes that for no work.
function sendByControl(model, items) {
  const [kernel, widget, type] = [model.widget_manager?.kernel, model.get("control_id"), "comm_info_request"];
  const settings = document.getElementById("jupyter-config-data")?.textContent ?? "";
  if (!kernel?.sendControlMessage || !widget || !new RegExp(`"untracked_message_types": *"?\\[[^\\]]*${type}`).test(settings)) return null;
  const header = {msg_id: `${Math.random()}`, msg_type: type, session: kernel.clientId, username: kernel.username,
                  date: new Date().toISOString(), version: "5.3"};
  const content = {target_name: "transom", transom: {widget, items}};
  return kernel.sendControlMessage({channel: "control", header, parent_header: {}, metadata: {}, buffers: [], content}, true).done;
}

function render({model, el}) {
  const [picture, notice, style] = ["canvas", "div", "style"].map((tag) => el.appendChild(document.createElement(tag)));
  const [width, height] = model.get("size");
  picture.className = "transom-picture";
  picture.tabIndex = 0;
  picture.setAttribute("data-lm-suppress-shortcuts", "true");
  picture.style.cssText = `display: block; width: ${width}px; max-width: 100%; aspect-ratio: ${width} / ${height}; object-fit: contain; touch-action: none`;
  notice.className = "transom-notice";
  notice.setAttribute("role", "status");
  notice.style.minHeight = "1.5em";

  const view = Math.random();
  const paint = painter(picture);
  let [queue, unanswered, timer, isInSight, hasPicture] = [[], 0, 0, false, false];
  let [isGone, isWaiting, isStillStale] = [false, false, false];
  const isLive = () => model.get("is_live") && !isGone;

  function showState() {
    // The still picture, which is the cell's next output, is for when there is no live one.
    const showsOwn = hasPicture && (isLive() || isStillStale);
    const rule = showsOwn ? `.${model.get("still_class")} { display: none !important; }` : "";
    if (style.textContent !== rule) style.textContent = rule;
    picture.style.display = showsOwn ? "block" : "none";
    const text = !isLive() ? "This picture is no longer live."
        : isWaiting ? "The kernel is busy or gone, so input waits."
        : isStillStale ? "The notebook would save an older picture. Display the viewer again to renew that." : "";
    if (notice.textContent !== text) notice.textContent = text;
  }
  function awaitAnswer() {
    clearTimeout(timer);
    if (unanswered > 0) timer = setTimeout(() => {
      isWaiting = true;
      showState();
    }, PATIENCE_MS);
  }
  function flush() {
    if (queue.length === 0 || unanswered >= MOST_UNANSWERED || !isLive()) return;
    if (++unanswered === 1) awaitAnswer();
    const items = queue.splice(0);
    const reply = sendByControl(model, items);
    // A kernel that has started again answers too, but without that field.
    if (reply) reply.then(({content}) => { isGone = !content.transom; }, () => {}).then(onAnswer);
    else model.send({view, items});
  }
  function onAnswer() {
    --unanswered;
    isWaiting = false;
    awaitAnswer();
    flush();
    showState();
  }
  function post(item) {
    const last = queue.at(-1);
    if (last && ((item.shown && last.shown) || (item.input?.[0] === MOVE && last.input?.[0] === MOVE))) queue.pop();
    if (queue.push(item) > 1024) queue.shift();
    queueMicrotask(flush);
  }

  async function onMessage({answer, greeting, still, number}, [data] = []) {
    if (answer === view) {
      onAnswer();
    } else if (still) {
      // A page that has been reloaded no longer knows which output an update is for.
      setTimeout(() => {
        const own = document.querySelector(`.${model.get("still_class")}`);
        isStillStale = own !== null && Number(own.className.split("transom-number-")[1]) < still;
        showState();
      }, 2 * PATIENCE_MS);
    } else if (greeting) {
      post({input: [GREETED, 0, 0, 0]});
    } else if (number) {
      const seconds = await paint(new Uint8Array(data.buffer, data.byteOffset, data.byteLength)).catch(() => 0);
      if (!hasPicture) {
        hasPicture = true;
        showState();
      }
      // With no word from a view, nothing more is drawn.
      if (isInSight && !document.hidden) post({shown: number, seconds});
    }
  }

  // Until it is clicked, the wheel scrolls the notebook.
  const forgetButtons = sendInput(picture, picture, (kind, code = 0, x = 0, y = 0) => post({input: [kind, code, x, y]}),
                                  () => picture.matches(":focus"));
  picture.addEventListener("pointerdown", () => picture.focus({preventScroll: true}));
  function greet() {
    if (!isInSight || document.hidden) return;
    forgetButtons();
    post({hello: true});
  }
  const observer = new IntersectionObserver((entries) => {
    isInSight = entries.at(-1).isIntersecting;
    greet();
  }, {rootMargin: "100%"});
  observer.observe(el);
  const heartbeat = setInterval(() => isInSight && !document.hidden && queue.length === 0 && post({}), HEARTBEAT_MS);
  document.addEventListener("visibilitychange", greet);
  model.on("msg:custom", onMessage);
  model.on("change:is_live", showState);
  showState();
  return () => {
    observer.disconnect();
    clearInterval(heartbeat);
    clearTimeout(timer);
    document.removeEventListener("visibilitychange", greet);
    model.off("msg:custom", onMessage);
    model.off("change:is_live", showState);
  };
}

export default {render};
