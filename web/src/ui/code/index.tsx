import dynamic from "next/dynamic";
import { Loading } from "../states";

/** CodeMirror is large, so it is only fetched by the views that show code. */
export const CodeEditor = dynamic(() => import("./editor"), {
  ssr: false,
  loading: () => <Loading label="Opening the editor" />,
});
