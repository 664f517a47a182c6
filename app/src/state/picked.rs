//! Reading what the user chose in a dialog or dropped on the page.

use blockwise_folder::{
    FolderError, Grouping, Listing, MAX_IGNORE_LIST_BYTES, MAX_LISTED_FILES, MAX_NOTEBOOK_BYTES,
    MAX_ZIP_BYTES, Omission, Request, UnconvertedFolder, archive, reason_to_skip,
};
use gloo::file::File;
use gloo::file::futures::read_as_bytes;
use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(raw_module = "../dropped.ts")]
extern "C" {
    #[wasm_bindgen(js_name = droppedFiles)]
    fn dropped_files(transfer: &web_sys::DataTransfer, skips_folder: &JsValue, most: usize) -> Promise;
}

pub struct Picked {
    /// It begins with the name of the folder that was chosen, if one was.
    pub path: String,
    pub file: File,
}

pub fn chosen(files: &web_sys::FileList) -> impl Future<Output = Result<Vec<Picked>, String>> + use<> {
    let pick = |file: web_sys::File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        Picked {
            path: path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()),
            file: file.into(),
        }
    };
    std::future::ready(Ok((0..files.length()).filter_map(|index| files.get(index)).map(pick).collect()))
}

/// It must be called during the drop, after which the browser lets go of the files.
pub fn dropped(
    transfer: &web_sys::DataTransfer,
) -> impl Future<Output = Result<Vec<Picked>, String>> + use<> {
    let skips = Closure::<dyn Fn(String) -> bool>::new(|path: String| {
        reason_to_skip(&path, |_| false) == Some(Omission::Clutter)
    });
    // Twice the limit, since those of a virtual environment are left out later and do not count.
    let walk = JsFuture::from(dropped_files(transfer, &skips.into_js_value(), 2 * MAX_LISTED_FILES));
    async move {
        let found = walk.await.map_err(|_| "the browser could not read it".to_owned())?;
        let pick = |pair: JsValue| {
            let pair = Array::from(&pair);
            Picked {
                path: pair.get(0).as_string().unwrap_or_default(),
                file: pair.get(1).unchecked_into::<web_sys::File>().into(),
            }
        };
        let picked = Vec::from_iter(Array::from(&found).iter().map(pick));
        match picked.len() {
            0 => Err("it has no file in it".to_owned()),
            found if found > 2 * MAX_LISTED_FILES => Err(FolderError::TooManyListed.to_string()),
            _ => Ok(picked),
        }
    }
}

pub async fn read(picked: Vec<Picked>) -> Result<(UnconvertedFolder, Grouping), FolderError> {
    let is_folder = picked.iter().any(|each| each.path.contains('/'));
    if let ([Picked { path, file }], false) = (&picked[..], is_folder) {
        let whole = async |most_bytes: usize| {
            start_of(file, most_bytes + 1)
                .await
                .map_err(|why| FolderError::PythonFile { path: path.clone(), why: Omission::Unreadable(why) })
        };
        match path.to_lowercase().rsplit('.').next() {
            Some("zip") if file.size() > MAX_ZIP_BYTES as u64 => return Err(FolderError::ZipTooLarge),
            Some("zip") => return Ok((archive::read(&whole(MAX_ZIP_BYTES).await?)?, Grouping::Folder)),
            Some("ipynb") => {
                return Ok((
                    UnconvertedFolder::of_notebook(path, &whole(MAX_NOTEBOOK_BYTES).await?)?,
                    Grouping::Folder,
                ));
            }
            _ => {}
        }
    }
    let mut listing = Listing::default();
    picked.into_iter().try_for_each(|Picked { path, file }| listing.add_file(&path, file.size(), file))?;
    // Files that were picked one by one are wanted.
    for (folder, file) in listing.ignore_lists().into_iter().filter(|(folder, _)| !folder.is_empty()) {
        let list = start_of(&file, MAX_IGNORE_LIST_BYTES).await;
        let unreadable = |why| FolderError::PythonFile { path: file.name(), why: Omission::Unreadable(why) };
        listing.heed_ignore_list(&folder, &list.map_err(unreadable)?);
    }
    let mut collector = listing.into_collector()?;
    while let Some(Request { source, most_bytes }) = collector.request() {
        let bytes = start_of(source, most_bytes).await;
        collector.feed(bytes.as_deref().map_err(Clone::clone))?;
    }
    Ok((collector.finish(), if is_folder { Grouping::Folder } else { Grouping::Loose }))
}

pub async fn start_of(file: &File, most_bytes: usize) -> Result<Vec<u8>, String> {
    read_as_bytes(&file.slice(0, file.size().min(most_bytes as u64))).await.map_err(|error| error.to_string())
}
