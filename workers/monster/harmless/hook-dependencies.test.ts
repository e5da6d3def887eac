import { expect, test } from "vitest";
import { unlistedValues } from "./hook-dependencies.ts";

test.each([
  ["const load = () => get(id);", "[id]", []],
  ["const load = () => get(id);", "[]", ["id"]],
  ["function load() { return next(); } const next = () => [load, id];", "[]", ["id"]],
  ["const [rows, setRows] = useState(); const load = () => setRows(1);", "[]", []],
  ["const [rows, setRows] = useState(); const load = () => setRows(rows);", "[]", ["rows"]],
  ["const box = useRef(), go = useNavigate(), load = () => go(box.current);", "[]", []],
  ["const { token } = useAuth(); const load = () => token;", "[]", ["token"]],
  ["const token = useAuth().token; const load = () => token;", "[]", ["token"]],
  ["const load = React.useCallback(() => id, [id]);", "[id]", []],
  ["const load = () => user!.name;", "[user?.name]", []],
  ["const load = () => show(user);", "[user.name]", ["user"]],
  ["const load = () => user[id];", "[user]", ["id"]],
  ["const load = (id) => ({ user: id.user });", "[]", []],
  ["const load = () => ({ user });", "[]", ["user"]],
  ["const load = () => <Row />;", "[]", ["Row"]],
  ["const load = () => <id user='a'><Row /></id>;", "[Row]", []],
  ["const router = useRouter(), load = () => router.push('/');", "[]", []],
  ["const router = useRouter(), load = () => router.query.id;", "[]", ["router"]],
  ["const query = new URLSearchParams(); query.set('id', id); const load = () => query;", "[]", ["query"]],
  ["const seen = {}; seen[id] = 1; const load = () => seen;", "[]", ["seen"]],
  ["const tabs = ['a'], load = () => tabs.map(String);", "[]", []],
  ["let load = () => 1; if (id) load = () => 2;", "[]", ["load"]],
  ["const { load = () => id } = user;", "[user]", ["id"]],
])("%s with %s lacks %j", (body, list, names) => {
  const text = `\uFEFF// é😀\r\nfunction Page({ id, user, Row }) { ${body}\r\nuseEffect(() => { load(); }, ${list}); }`;
  expect(unlistedValues("page.tsx", text).get(3)).toEqual(names);
});
